"""A loopback server that speaks OpenAI's chat API, follows a script and records its requests.

with ChatServer() as server:
    server.script("Hello.", Reply(tools=[("search", {"query": "Noor"})]), Reply(status=429))
    model = server.model()      # a real ChatOpenAI; or set OPENAI_BASE_URL to server.url
    ...
    assert "Noor" in server.requests[-1].system
"""

import json
import re
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

PATIENCE = 60


@dataclass
class Request:
    body: dict[str, Any]
    headers: dict[str, str]  # with lower-case names

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.body["messages"])

    @property
    def system(self) -> str:
        return "\n".join(_text(m) for m in self.messages if m["role"] in ("system", "developer"))

    @property
    def turns(self) -> list[tuple[str, str]]:
        """The role and text of each message but the system's."""
        return [(m["role"], _text(m)) for m in self.messages if m["role"] != "system"]

    @property
    def tools(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]


@dataclass
class Reply:
    text: str = ""  # with an error status, the error's message
    tools: Sequence[tuple[str, dict[str, Any]]] = ()  # the name and arguments of each call
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    hold: threading.Event | None = None  # a stream pauses after its first word until this is set
    cut: bool = False  # the connection drops after the first word
    unfinished: bool = False  # the stream ends cleanly after the first word, as behind a proxy
    error: str = ""  # the stream reports this after its first word
    refusal: str = ""
    finish: str = ""  # the finish reason, if it is not the usual one


Step = str | Reply | Callable[[Request], "str | Reply"]


class ChatServer:
    """Answers from the script, then with `default`. Each answer starts after `delay` seconds."""

    def __init__(self, default: Step = "Noted.", delay: float = 0.0) -> None:
        self.default = default
        self.delay = delay
        self.requests: list[Request] = []
        self._script: deque[Step] = deque()
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps: Step) -> None:
        self._script.extend(steps)

    def model(self, **options: Any) -> Any:
        from langchain_openai import ChatOpenAI

        defaults: dict[str, Any] = {"model": "gpt-4o-mini", "api_key": "test-key", "max_retries": 0}
        return ChatOpenAI(base_url=self.url, **defaults | options)

    def answer(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            step = self._script.popleft() if self._script else self.default
        reply = step(request) if callable(step) else step
        time.sleep(self.delay)
        return Reply(reply) if isinstance(reply, str) else reply

    def close(self) -> None:
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def dead_url() -> str:
    """A loopback address that was just opened and closed, so that nothing listens on it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


class _Http(ThreadingHTTPServer):
    request_queue_size = 128
    owner: ChatServer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Http

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the client gave up on the reply
            self.close_connection = True

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self._send_json(404, {"error": {"message": f"No such path: {self.path}"}}, {})
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.owner.answer(Request(body, headers))
        if reply.status != 200:
            error = {"error": {"message": reply.text or "Scripted failure."}}
            self._send_json(reply.status, error, reply.headers)
        elif body.get("stream"):
            self._stream(body, reply)
        else:
            message: dict[str, Any] = {"role": "assistant", "content": reply.text or None}
            if reply.refusal:
                message["refusal"] = reply.refusal
            if reply.tools:
                message["tool_calls"] = _calls(reply)
            choice = {"index": 0, "message": message, "finish_reason": _finish(reply)}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            whole = _envelope(body, "chat.completion", choice) | {"usage": usage}
            self._send_json(200, whole, reply.headers)

    def _send_json(self, status: int, value: object, headers: dict[str, str]) -> None:
        data = json.dumps(value).encode()
        self._start(status, "application/json", {"Content-Length": str(len(data))} | headers)
        self.wfile.write(data)

    def _start(self, status: int, content_type: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in ({"Content-Type": content_type} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, body: dict[str, Any], reply: Reply) -> None:
        def send(delta: dict[str, Any], finish: str | None = None) -> None:
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            self._event(json.dumps(_envelope(body, "chat.completion.chunk", choice)))

        self._start(200, "text/event-stream", {"Transfer-Encoding": "chunked"} | reply.headers)
        words = re.findall(r"\s*\S+|\s+", reply.text) or [""]
        send({"role": "assistant", "content": words[0]})
        if reply.hold:
            reply.hold.wait(PATIENCE)
        if reply.cut:
            self.close_connection = True
            return
        if reply.unfinished or reply.error:
            error = json.dumps({"error": {"message": reply.error}})
            self._event(error if reply.error else "[DONE]", last=True)
            return
        if reply.refusal:
            send({"refusal": reply.refusal})
        for word in words[1:]:
            send({"content": word})
        for call in _calls(reply):
            send({"tool_calls": [call]})
        send({}, _finish(reply))
        self._event("[DONE]", last=True)

    def _event(self, text: str, last: bool = False) -> None:
        data = f"data: {text}\n\n".encode()
        self.wfile.write(b"%x\r\n%b\r\n%b" % (len(data), data, b"0\r\n\r\n" if last else b""))

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _text(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _calls(reply: Reply) -> list[dict[str, Any]]:
    return [
        {
            "index": index,
            "id": f"call_{time.monotonic_ns()}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for index, (name, arguments) in enumerate(reply.tools)
    ]


def _finish(reply: Reply) -> str:
    return reply.finish or ("tool_calls" if reply.tools else "stop")


def _envelope(body: dict[str, Any], kind: str, choice: dict[str, Any]) -> dict[str, Any]:
    identity = f"chatcmpl-{time.monotonic_ns()}"
    model = body.get("model", "")
    return {"id": identity, "object": kind, "created": 0, "model": model, "choices": [choice]}
