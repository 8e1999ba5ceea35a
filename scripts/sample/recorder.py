"""Sends requests to a server, and records every message in both directions."""

import json
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]

API_KEY = "the-hosts-key-0123456789-0123456789"
JWT_KEY = "the-sites-key-0123456789-0123456789"
FLAGS = ["--away-grace", "0s", "--max-marks", "6", "--retention", "100years"]
FLAGS += ["--api-key", API_KEY, "--jwt-key", JWT_KEY, "--push-origins", "https://push.invalid"]
TIMEOUT_SECONDS = 10
ZIP_SIGNATURE = b"PK"
WEEK_MS = 7 * 24 * 60 * 60 * 1000


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"timed out waiting for {what}")
        time.sleep(0.02)


class Recorder:
    """Named clients of one server, with a transcript of everything that they send and receive."""

    def __init__(self, url: str, stack: ExitStack) -> None:
        self.transcript: list[list[Any]] = [["the server", "has flags", FLAGS]]
        self.tokens: dict[str, dict[int, str]] = {}
        self.routes_to_save: list[str] = []
        self._url = url
        self._stack = stack
        self._sockets: dict[str, ClientConnection] = {}

    def ask(self, who: str, kind: str, **fields: object) -> Json:
        """Sends a request from the client `who`, reads all clients' events, and returns the reply."""
        if who not in self._sockets:
            url = self._url.replace("http", "ws") + "/v1/ws"
            self._sockets[who] = self._stack.enter_context(connect(url, proxy=None))
        request = {"type": kind, "id": len(self.transcript), **fields}
        self.transcript.append([who, "sends", request])
        self._sockets[who].send(json.dumps(request))
        answer = self._receive(who)
        if answer.get("token"):
            self.tokens.setdefault(answer["room"], {})[answer["seat"]] = answer["token"]
        self._drain()
        return answer

    def play(self, *moves: tuple[str, int, int]) -> None:
        for who, row, col in moves:
            self.ask(who, "move", row=row, col=col)

    def await_event(self, who: str, kind: str) -> None:
        """Waits until the client `who` receives an event of the type `kind`."""
        while self._receive(who)["type"] != kind:
            pass
        self._drain()

    def await_list(self, who: str) -> None:
        """Waits for the list that follows the `subscribe` that `who` has just sent."""
        if self.transcript[-1][2]["type"] == "subscribed":
            self._receive(who)

    def disconnect(self, who: str, observer: str, event: str = "presence") -> None:
        self.transcript.append([who, "hangs up", None])
        self._sockets.pop(who).close()
        self.await_event(observer, event)

    def get(self, route: str) -> Any:
        with urllib.request.urlopen(self._url + route, timeout=TIMEOUT_SECONDS) as response:
            lines = [json.loads(line) for line in response]
        self.transcript.append([route, "gives", lines])
        return lines

    def call(
        self, route: str, credential: str | None = API_KEY, body: object = None, key: str = ""
    ) -> Any:
        """Returns the body from a route such as `GET /v1/games`. `key` is an Idempotency-Key."""
        exchange = self._fetch(route, credential, body, key)
        self.transcript.append([route, "answers", exchange])
        self._drain()
        return exchange["answer"]

    def close_room(self, room: str, observer: str) -> None:
        """Closes a room as the host, and records the last events that `observer` receives."""
        route = f"DELETE /v1/rooms/{room}"
        self.transcript.append([route, "answers", self._fetch(route, API_KEY)])
        with suppress(ConnectionClosed):
            while True:
                self._receive(observer)
        self._drain()

    def await_answer(self, route: str, is_ready: Callable[[Any], object]) -> Any:
        """Polls a GET route until `is_ready` accepts its body, and records only one final call."""
        wait_until(route, lambda: is_ready(self._fetch(route, API_KEY)["answer"]))
        return self.call(route)

    def answers_to_save(self) -> list[Json]:
        """Calls each route whose answer must be the same after the store is reopened."""
        return [{"route": route, **self._fetch(route, API_KEY)} for route in self.routes_to_save]

    def _fetch(
        self, route: str, credential: str | None, body: object = None, key: str = ""
    ) -> Json:
        method, path = route.split()
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        headers |= {"Idempotency-Key": key} if key else {}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + path, data, headers, method=method)
        try:
            response = urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            content = response.read()
        media_type = response.headers.get_content_type()
        if media_type == "application/json":
            answer = json.loads(content)
        elif content.startswith(ZIP_SIGNATURE):  # A binary file is recorded as its type alone.
            answer = media_type
        else:
            answer = content.decode() or None
        return {"headers": headers, "body": body, "status": response.status, "answer": answer}

    def final_rooms(self) -> list[Json]:
        """Disconnects everyone, and returns the state of each room that has had a game."""
        for client in self._sockets.values():
            client.close()
        rooms = []
        for room, tokens in self.tokens.items():
            state: Json = {"seats": [{"online": True}]}
            while any(seat["online"] and "bot" not in seat for seat in state["seats"]):
                state = self.get(f"/v1/rooms/{room}")[0]["state"]
            if state["game"] == 0:  # A room with no game soon expires.
                continue
            seat_tokens = [[s["seat"], tokens[s["seat"]]] for s in state["seats"] if "bot" not in s]
            events = self.get(f"/v1/rooms/{room}/events")
            rooms.append({"room": room, "tokens": seat_tokens, "state": state, "events": events})
        return rooms

    def _receive(self, who: str) -> Json:
        message: Json = json.loads(self._sockets[who].recv(TIMEOUT_SECONDS))
        self.transcript.append([who, "gets", message])
        return message

    def _drain(self) -> None:
        """Reads each client's pending events, up to the answer to an unrecorded ping."""
        for who, client in list(self._sockets.items()):
            try:
                client.send('{"type":"ping"}')
                while self._receive(who)["type"] != "pong":
                    pass
                self.transcript.pop()
            except ConnectionClosed as closed:
                self.transcript.append([who, "is closed", closed.rcvd and closed.rcvd.code])
                del self._sockets[who]
