"""A scripted model server on loopback, which speaks OpenAI's shape and Anthropic's."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: tuple = ()


class Provider(ThreadingHTTPServer):
    """`script` is given each request's body, and gives text, a whole message or a `Raw`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.over, self.script = [], Event(), None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.append((self.path, self.headers, sent))
        reply = self.server.script(json.loads(sent))
        if not isinstance(reply, Raw):
            reply = Raw(200, json.dumps(self._shaped(reply)))
        with suppress(OSError):
            self.send_response(reply.status)
            for header in reply.headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def _shaped(self, reply):
        if self.path == "/v1/messages":
            usage = {"input_tokens": 100, "output_tokens": 5}
            return {"content": [{"type": "text", "text": reply}], "usage": usage}
        message = reply if isinstance(reply, dict) else {"content": reply}
        usage = {"prompt_tokens": 100, "completion_tokens": 5}
        return {"choices": [{"message": {"role": "assistant", **message}}], "usage": usage}

    def log_message(self, *_):
        pass


@contextmanager
def running_provider():
    with Provider() as provider:
        Thread(target=provider.serve_forever, args=[0.01]).start()
        try:
            yield provider
        finally:
            provider.over.set()
            provider.shutdown()
