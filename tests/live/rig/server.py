"""The only thing a client can reach: a scripted model, and one git repository to use as a marketplace."""

import gzip
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from . import replies, transcript
from .replies import Call
from .transcript import Json

ADDRESS = ("127.0.0.1", 18080)
URL = f"http://{ADDRESS[0]}:{ADDRESS[1]}"
REPOSITORY_URL = f"{URL}/market.git"


class Server(ThreadingHTTPServer):
    """Answers a script's prompt with its calls, one each turn, and keeps every request."""

    def __init__(self, scripts: dict[str, list[Call]], repository: Path) -> None:
        super().__init__(ADDRESS, _Handler)
        self.scripts = scripts
        self.repository = repository
        self.requests: list[Json] = []
        self.prompted = threading.Event()
        """Set by the first request of a session proper, which holds all that the client offers its model."""
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_HEAD(self) -> None:
        self._send("application/json", b"")

    def do_GET(self) -> None:
        if self.path.startswith("/market.git/info/refs"):
            references = b"001e# service=git-upload-pack\n0000" + self._upload_pack(b"", "--advertise-refs")
            self._send("application/x-git-upload-pack-advertisement", references)
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.headers.get("content-encoding") == "gzip":
            body = gzip.decompress(body)
        if self.path.startswith("/market.git/"):
            self._send("application/x-git-upload-pack-result", self._upload_pack(body))
        elif "count" in self.path.lower():
            self._send("application/json", b'{"input_tokens": 1, "totalTokens": 1}')
        else:
            self._play(json.loads(body or "{}"))

    def log_message(self, format: str, *args: object) -> None:
        """Requests are kept whole instead."""

    def _play(self, request: Json) -> None:
        self.server.requests.append(request)
        script = self.server.scripts.get(transcript.script_name(request) or "", [])
        turn = len(transcript.tool_results(request))
        # Requests without tools are the client's own chores, such as naming the session.
        is_chore = not request.get("tools")
        if not is_chore:
            self.server.prompted.set()
        call = script[turn] if not is_chore and turn < len(script) else None
        if ":generateContent" in self.path:
            self._send("application/json", json.dumps(replies.gemini(call)).encode())
        else:
            self._send("text/event-stream", replies.stream(self.path, call, turn).encode())

    def _upload_pack(self, request: bytes, *flags: str) -> bytes:
        command = ["git", "upload-pack", "--stateless-rpc", *flags, str(self.server.repository)]
        return subprocess.run(command, input=request, capture_output=True, check=False).stdout

    def _send(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
