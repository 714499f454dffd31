window.YTD.note_tweet.part0 = [
 {
  "noteTweet": {
   "noteTweetId": "1890145678901234561",
   "createdAt": "2025-02-13T21:06:00.000Z",
   "core": {
    "text": "Cállate, menso 🖕"
   }
  }
 },
 {
  "noteTweet": {
   "noteTweetId": "1890145678901234562",
   "createdAt": "2025-02-13T21:07:00.000Z",
   "core": {
    "text": "tú & yo <3"
   }
  }
 }
]
