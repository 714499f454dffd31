"""A Telegram bot that tells a moderators' chat of each aggressive post in its groups.

    bronca serve &
    TELEGRAM_TOKEN=... MODERATORS_CHAT=... python examples/telegram_bot.py

It needs only Python. It deletes nothing, since the model errs and a person should decide.
"""

import json
import os
import sys
import time
from typing import Any
from urllib.request import Request, urlopen

BRONCA = os.environ.get("BRONCA_URL", "http://127.0.0.1:8750")
BRONCA_KEY = os.environ.get("BRONCA_KEY", "")
TELEGRAM = os.environ.get("TELEGRAM_URL", "https://api.telegram.org")
BOT = f"{TELEGRAM}/bot{os.environ['TELEGRAM_TOKEN']}"
MODERATORS = os.environ["MODERATORS_CHAT"]
QUOTED_CHARACTERS = 1500  # Keeps a notice within Telegram's limit.


def post(url: str, body: dict[str, Any], **headers: str) -> Any:
    headers["Content-Type"] = "application/json"
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as answer:
        return json.load(answer)


def review(message: dict[str, Any]) -> None:
    text = message.get("text") or message.get("caption")
    if not text or str(message["chat"]["id"]) == MODERATORS:
        return
    scores = post(f"{BRONCA}/v1/score", {"text": text}, Authorization=f"Bearer {BRONCA_KEY}")
    if scores["aggressive"]:
        labels = ", ".join(label for label, holds in scores.items() if holds is True)
        author = message.get("from", {}).get("first_name", "someone")
        group = message["chat"].get("title", "a private chat")
        notice = f"{author} in {group} ({labels}):\n{text[:QUOTED_CHARACTERS]}"
        post(f"{BOT}/sendMessage", {"chat_id": MODERATORS, "text": notice})


def main() -> None:
    offset = 0
    while True:
        try:
            for update in post(f"{BOT}/getUpdates", {"offset": offset, "timeout": 30})["result"]:
                review(update.get("message") or update.get("edited_message") or {})
                # Telegram sends an update again until this passes it, so a failure loses none.
                offset = update["update_id"] + 1
        except OSError as error:
            print(f"{error}: trying again", file=sys.stderr)
            time.sleep(1)


if __name__ == "__main__":
    main()
