"""Talks to a server, and writes down all that passes."""

import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]

API_KEY = "the-hosts-key-0123456789-0123456789"
JWT_KEY = "the-sites-key-0123456789-0123456789"
FLAGS = ["--away-grace", "0s", "--max-marks", "6", "--retention", "100years"]
FLAGS += ["--api-key", API_KEY, "--jwt-key", JWT_KEY]
PATIENCE = 10
WEEK_MS = 7 * 24 * 60 * 60 * 1000


def until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting for {what}")
        time.sleep(0.02)


class Talk:
    """Named clients of one server, and a transcript of all that passes."""

    def __init__(self, url: str, stack: ExitStack) -> None:
        self.transcript: list[list[Any]] = [["the server", "has flags", FLAGS]]
        self.tokens: dict[str, dict[int, str]] = {}
        self.lasting_routes: list[str] = []
        self._url, self._stack = url, stack
        self._sockets: dict[str, ClientConnection] = {}

    def ask(self, who: str, kind: str, **fields: object) -> Json:
        """Gives the answer to a request, once everyone has read all that it caused."""
        if who not in self._sockets:
            url = self._url.replace("http", "ws") + "/v1/ws"
            self._sockets[who] = self._stack.enter_context(connect(url, proxy=None))
        request = {"type": kind, "id": len(self.transcript), **fields}
        self.transcript.append([who, "sends", request])
        self._sockets[who].send(json.dumps(request))
        answer = self._hear(who)
        if answer.get("token"):
            self.tokens.setdefault(answer["room"], {})[answer["seat"]] = answer["token"]
        self._drain()
        return answer

    def play(self, *moves: tuple[str, int, int]) -> None:
        for who, row, col in moves:
            self.ask(who, "move", row=row, col=col)

    def await_event(self, who: str, kind: str) -> None:
        """For what comes in its own time."""
        while self._hear(who)["type"] != kind:
            pass
        self._drain()

    def hang_up(self, who: str, witness: str, event: str = "presence") -> None:
        self.transcript.append([who, "hangs up", None])
        self._sockets.pop(who).close()
        self.await_event(witness, event)

    def get(self, route: str) -> Any:
        with urllib.request.urlopen(self._url + route, timeout=PATIENCE) as response:
            lines = [json.loads(line) for line in response]
        self.transcript.append([route, "gives", lines])
        return lines

    def call(
        self, route: str, credential: str | None = API_KEY, body: object = None, key: str = ""
    ) -> Any:
        """Gives the answer to a route such as `GET /v1/games`. The key is an Idempotency-Key."""
        exchange = self._exchange(route, credential, body, key)
        self.transcript.append([route, "answers", exchange])
        self._drain()
        return exchange["answer"]

    def await_answer(self, route: str, is_ready: Callable[[Any], object]) -> Any:
        """For a GET that comes to have its answer in its own time."""
        until(route, lambda: is_ready(self._exchange(route, API_KEY)["answer"]))
        return self.call(route)

    def answers(self) -> list[Json]:
        """What the host is told on the routes whose answers the store must keep."""
        return [{"route": route, **self._exchange(route, API_KEY)} for route in self.lasting_routes]

    def _exchange(
        self, route: str, credential: str | None, body: object = None, key: str = ""
    ) -> Json:
        method, path = route.split()
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        headers |= {"Idempotency-Key": key} if key else {}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + path, data, headers, method=method)
        try:
            response = urllib.request.urlopen(request, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            text = response.read().decode()
        is_json = response.headers.get_content_type() == "application/json"
        answer = json.loads(text) if is_json else text or None
        return {"headers": headers, "body": body, "status": response.status, "answer": answer}

    def rooms(self) -> list[Json]:
        """Every room as it stands once nobody is in it. Those with no game would soon expire."""
        for client in self._sockets.values():
            client.close()
        rooms = []
        for room, tokens in self.tokens.items():
            state: Json = {"seats": [{"online": True}]}
            while any(seat["online"] and "bot" not in seat for seat in state["seats"]):
                state = self.get(f"/v1/rooms/{room}")[0]["state"]
            if state["game"] == 0:
                continue
            held = [[s["seat"], tokens[s["seat"]]] for s in state["seats"] if "bot" not in s]
            events = self.get(f"/v1/rooms/{room}/events")
            rooms.append({"room": room, "tokens": held, "state": state, "events": events})
        return rooms

    def _hear(self, who: str) -> Json:
        message: Json = json.loads(self._sockets[who].recv(PATIENCE))
        self.transcript.append([who, "gets", message])
        return message

    def _drain(self) -> None:
        """A pong follows all that its room has sent. These pings are left out of the transcript."""
        for who, client in list(self._sockets.items()):
            try:
                client.send('{"type":"ping"}')
                while self._hear(who)["type"] != "pong":
                    pass
                self.transcript.pop()
            except ConnectionClosed as closed:
                self.transcript.append([who, "is closed", closed.rcvd and closed.rcvd.code])
                del self._sockets[who]
