"""What is in examples/, with a stand-in for Telegram."""

import json
import queue
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import BINARIES, INSULT, KEY, ROOT, serving

EXAMPLES = ROOT / "examples"
MODERATORS = -200


def message(chat=-100, **fields):
    return {"chat": {"id": chat, "title": "Vecinos"}, "from": {"first_name": "Beto"}, **fields}


UPDATES = [
    {"message": message(text="buenos días a todos")},
    {"message": message(sticker={})},
    {"message": message(text=INSULT)},
    {"message": message(MODERATORS, text=INSULT)},
    {"my_chat_member": {}},
    {"edited_message": message(caption=f"{INSULT} <b>")},
]


class Telegram(BaseHTTPRequestHandler):
    """Fails to send the first notice, and puts None after the last once all updates are taken."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, result = 200, []
        if self.path == "/botTOKEN/getUpdates":
            updates = [{"update_id": id, **update} for id, update in enumerate(UPDATES)]
            if not (result := updates[request["offset"] :]):
                self.server.notices.put(None)
        elif self.path == "/botTOKEN/sendMessage" and self.server.has_failed:
            self.server.notices.put(request)
        else:
            status, self.server.has_failed = 502, True
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({"ok": status == 200, "result": result}).encode())


def test_the_bot_tells_the_moderators_once_of_each_aggressive_post(linear_folder):
    with (
        HTTPServer(("127.0.0.1", 0), Telegram) as telegram,
        serving(linear_folder, BRONCA_KEY=KEY) as url,
    ):
        telegram.notices, telegram.has_failed = queue.Queue(), False
        threading.Thread(target=telegram.serve_forever, daemon=True).start()
        environment = {
            "BRONCA_URL": url,
            "BRONCA_KEY": KEY,
            "TELEGRAM_URL": f"http://127.0.0.1:{telegram.server_port}",
            "TELEGRAM_TOKEN": "TOKEN",
            "MODERATORS_CHAT": str(MODERATORS),
        }
        with subprocess.Popen(
            [sys.executable, EXAMPLES / "telegram_bot.py"], env=environment
        ) as bot:
            try:
                notices = list(iter(lambda: telegram.notices.get(timeout=60), None))
            finally:
                bot.terminate()
                telegram.shutdown()

    assert notices == [
        {"chat_id": str(MODERATORS), "text": f"Beto in Vecinos (aggressive):\n{text}"}
        for text in (INSULT, f"{INSULT} <b>")
    ]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_unit_is_valid_and_its_command_serves(tmp_path):
    unit = (EXAMPLES / "bronca.service").read_text().replace("/usr/local/bin", str(BINARIES))
    (tmp_path / "bronca.service").write_text(unit)
    verify = ["systemd-analyze", "verify", tmp_path / "bronca.service"]
    verdict = subprocess.run(verify, capture_output=True, text=True)
    assert verdict.returncode == 0 and "bronca.service" not in verdict.stderr, verdict.stderr

    command = re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1].replace("8750", "0").split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as server:
        address = server.stdout.readline()
        server.terminate()
    assert address.startswith("http://127.0.0.1:") and server.returncode == 0
