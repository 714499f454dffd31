window.YTD.direct_messages.part0 = [
 {
  "dmConversation": {
   "conversationId": "1-2",
   "messages": [
    {
     "messageCreate": {
      "id": "1890145678901234561",
      "senderId": "beto",
      "text": "Cállate, menso 🖕",
      "createdAt": "2025-02-13T21:06:00.000Z"
     }
    },
    {
     "messageCreate": {
      "id": "1890145678901234562",
      "senderId": "ana",
      "text": "tú &amp; yo &lt;3",
      "createdAt": "2025-02-13T21:07:00.000Z"
     }
    }
   ]
  }
 }
]
