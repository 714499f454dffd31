window.YTD.tweets.part0 = [
 {
  "tweet": {
   "id_str": "1890145678901234561",
   "id": "1890145678901234561",
   "full_text": "Cállate, menso 🖕",
   "created_at": "Thu Feb 13 21:06:00 +0000 2025",
   "entities": {
    "hashtags": [
     {
      "text": "tema",
      "indices": [
       "0",
       "5"
      ]
     }
    ]
   }
  }
 },
 {
  "tweet": {
   "id_str": "1890145678901234562",
   "id": "1890145678901234562",
   "full_text": "tú &amp; yo &lt;3",
   "created_at": "Thu Feb 13 21:07:00 +0000 2025",
   "entities": {
    "hashtags": [
     {
      "text": "tema",
      "indices": [
       "0",
       "5"
      ]
     }
    ]
   }
  }
 }
]
