"""Plays one game under any rules, and reconnects if it must. Replace `think` with your own.

python bot.py --rules renju          finds a quick match of any preset, as the page does
python bot.py --rules '{"size":4}'   finds a match with exactly these rules
python bot.py --rules renju --create opens a room and prints its code
python bot.py --room CODE            joins a room
"""

import argparse
import gzip
import itertools
import json
import os
import random
import secrets
import sys
import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets import ConnectionClosed, InvalidHandshake
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]
Cell = tuple[int, int]
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def think(game: "Game") -> Cell | int:
    """Returns a cell to mark, or a side to choose. This one lengthens its lines and never blocks."""
    if game.status.get("choose"):
        return random.choice([1, 2])

    def length(cell: Cell, down: int, right: int) -> int:
        ahead = ((cell[0] + down * n, cell[1] + right * n) for n in itertools.count(1))
        return next(n for n, other in enumerate(ahead) if game.board.get(other) != game.side)

    def score(cell: Cell) -> float:
        lines = (length(cell, d, r) + length(cell, -d, -r) for d, r in DIRECTIONS)
        return max(lines) + random.random()

    # A board can have 10**12 cells, so look only beside the latest marks and in the middle.
    rows, cols = game.rules["rows"], game.rules["cols"]
    latest = [*itertools.islice(reversed(game.board), 100), (rows // 2, cols // 2)]
    near = {(row + d, col + r) for row, col in latest for d in (-1, 0, 1) for r in (-1, 0, 1)}
    anywhere = ((row, col) for row in reversed(range(rows)) for col in range(cols))
    best = max(filter(game.is_open, near), key=score, default=None)
    return best or next(filter(game.is_open, anywhere))


class Game:
    """A room's game as one seat sees it, kept up to date by `apply`."""

    def __init__(self, joined: Json) -> None:
        state = joined["state"]
        self.room: str = joined["room"]
        self.number: int = state["game"]
        self.id: str | None = state.get("game_id")  # Only a game that is archived has one.
        self.seat: int = joined["seat"]
        self.seq: int = joined["seq"]
        self.rules: Json = state["rules"]
        self.status: Json = state["status"]
        self.board: dict[Cell, int] = {}  # Each mark's side, oldest first.
        self.marks_to_come: int = state["move_count"]  # A large game arrives in parts.
        me = next(seat for seat in state["seats"] if seat["seat"] == self.seat)
        self.side: int = me["side"]
        self.is_out: bool = me["out"]
        self.apply({"type": "moves", "moves": state["moves"]})

    def apply(self, message: Json) -> None:
        self.seq, self.status = message.get("seq", self.seq), message.get("status", self.status)
        self.id = message.get("game_id", self.id)
        if "sides" in message:
            self.side = message["sides"][self.seat - 1]
        match message["type"]:
            case "started":
                self.board, self.is_out = {}, False
                self.number, self.id = message["game"], message.get("game_id")
            case "moves":
                self.marks_to_come -= len(message["moves"])
                for seat, row, col in message["moves"]:
                    self.place(seat, row, col)
            case "moved":
                self.place(message["seat"], message["row"], message["col"])
            case "undone":
                for _ in range(message["count"]):
                    self.board.popitem()
            case "retired":
                self.is_out |= message["seat"] == self.seat

    def place(self, seat: int, row: int, col: int) -> None:
        teams = enumerate(self.rules.get("teams") or [], 1)
        side = next((number for number, team in teams if seat in team), seat)
        # Under an opening the colours alternate, whoever places them.
        self.board[row, col] = len(self.board) % 2 + 1 if "opening" in self.rules else side

    def is_open(self, cell: Cell) -> bool:
        """Whether the next mark may go there."""
        (row, col), rows = cell, self.rules["rows"]
        return (
            (0 <= row < rows and 0 <= col < self.rules["cols"] and cell not in self.board)
            and (not self.rules["gravity"] or row == rows - 1 or (row + 1, col) in self.board)
            and all(ban[:2] != [row, col] for ban in self.status.get("forbidden", []))
        )

    def is_my_turn(self) -> bool:
        is_set_up = not self.marks_to_come and len(self.board) >= len(self.rules.get("start", []))
        is_playing = self.status["state"] == "playing" and not self.is_out
        return is_set_up and is_playing and self.status["turn"] in (self.seat, None)

    def score(self) -> float | None:
        """This seat's points once the game is over. An aborted game gives none."""
        if self.status["reason"] == "aborted":
            return None
        if self.is_out:  # Even if its team went on to win.
            return 0
        return 0.5 if self.status["state"] == "drawn" else int(self.status["winner"] == self.side)

    def result(self) -> Json:
        """The last status, with what it meant for this seat and where to find the record."""
        own = {"seat": self.seat, "side": self.side, "score": self.score()}
        return {**self.status, **own, "game_id": self.id, "room": self.room, "game": self.number}


Think = Callable[[Game], Cell | int]


class Refused(Exception):
    """The server refused a request, and asking again would not help."""


def ask(socket: ClientConnection, request: Json, game: Game | None = None) -> Json:
    """Sends a request and returns its answer. Events up to and including that go to `game`."""
    socket.send(json.dumps({**request, "id": 1}))
    while True:
        message: Json = json.loads(socket.recv())
        if message.get("code") in ("unavailable", "rate_limited"):
            time.sleep(message.get("retry_after_ms", 0) / 1000)
            raise ConnectionError(message["message"])
        if game:
            game.apply(message)
        if "id" in message:
            return message


def play_seat(socket: ClientConnection, joined: Json, rejoin: Json, player: Think) -> Json:
    """Plays until the game ends, and keeps in `rejoin` the request that takes the seat again."""
    message = joined
    while True:
        if message["type"] == "joined":  # A match that is still filling may move its players.
            game = Game(message)
            rejoin.update(type="join", room=message["room"], token=message["token"])
            print(f"room {message['room']}, seat {game.seat}", file=sys.stderr)
        else:
            game.apply(message)
        while game.is_my_turn():
            seen, choice = game.seq, player(game)
            request: Json = {"type": "choose", "side": choice}
            if not isinstance(choice, int):
                request = {"type": "move", "row": choice[0], "col": choice[1]}
            answer = ask(socket, {**request, "seen": seen}, game)
            # If the game moved on meanwhile, a refusal only means thinking again.
            if answer["type"] == "error" and game.seq == seen:
                raise Refused(f"{choice}: {answer['message']}")
        if game.status["state"] in ("won", "drawn"):
            return game.result()
        message = json.loads(socket.recv())


def play_game(
    url: str, entry: Json, credential: str | None = None, player: Think | None = None
) -> Json:
    """Plays one game in the room that a `create`, `join` or `match` leads to, and returns its result.

    `player` chooses the moves, in place of `think`.
    """
    rejoin: Json = {}
    while True:
        try:
            with connect(url) as socket:
                answer = ask(socket, {"type": "hello", "credential": credential, "program": True})
                if answer["type"] == "welcome":
                    answer = ask(socket, rejoin or entry)
                if answer["type"] == "joined":
                    return play_seat(socket, answer, rejoin, player or think)
                if not rejoin or entry["type"] != "match":
                    raise Refused(answer["message"])
                rejoin.clear()  # Going offline before the start frees a match's seat.
        except (ConnectionClosed, InvalidHandshake, OSError) as error:
            close = error.rcvd if isinstance(error, ConnectionClosed) else None
            if close and close.code in (1008, 1009, 4001, 4002):
                raise Refused(close.reason) from error
            print(f"trying again: {error}", file=sys.stderr)
            time.sleep(random.uniform(0.2, 1))


def socket_url(address: str) -> str:
    """Returns the socket of a server that is written as its page is, or as `localhost:8080`."""
    scheme, _, rest = address.strip().rpartition("://")
    scheme = "wss" if scheme.lower() in ("https", "wss") else "ws"
    return f"{scheme}://{rest.rstrip('/').removesuffix('/v1/ws')}/v1/ws"


def api_url(url: str) -> str:
    return "http" + url.removeprefix("ws").removesuffix("/ws")


def refusal_message(error: HTTPError) -> str:
    is_json = error.headers.get_content_type() == "application/json"
    return str(json.load(error)["message"] if is_json else error)


def call(url: str, credential: str | None = None, body: Json | None = None) -> Json:
    """Sends a GET, or a PUT of `body`, again and again until the server accepts or refuses it."""
    headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
    if credential:
        headers["Authorization"] = f"Bearer {credential}"
    data = json.dumps(body).encode() if body else None
    while True:
        try:
            request = Request(url, data, headers, method="PUT" if body else "GET")
            with urlopen(request, timeout=60) as response:
                is_packed = response.headers["Content-Encoding"] == "gzip"
                text = gzip.decompress(response.read()) if is_packed else response.read()
                return dict(json.loads(text or "{}"))
        except (HTTPException, OSError) as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise Refused(refusal_message(error)) from error
            print(f"trying again: {error}", file=sys.stderr)
            time.sleep(random.uniform(0.2, 1))


def quick_rules(url: str, preset: str) -> Json:
    """Returns the rules of the page's quick match, which has a clock. Match with them to meet people."""
    by_preset: dict[str, Json] = call(f"{api_url(url)}/info")["quick_rules"]
    if preset not in by_preset:
        raise Refused(f"{preset!r} is not a preset; choose from {', '.join(by_preset)}")
    return by_preset[preset]


def rules(text: str) -> Any:
    return json.loads(text) if text.lstrip().startswith("{") else text


def entry_request(args: argparse.Namespace) -> Json:
    """Returns the request that takes a seat where the command line says."""
    if args.token:
        return {"type": "join", "room": args.room, "token": args.token}
    if args.room:  # With a key, a join whose answer was lost can be repeated.
        return {"type": "join", "room": args.room, "name": args.name, "key": secrets.token_hex()}
    wanted = args.rules
    if isinstance(wanted, str):
        wanted = {"preset": wanted} if args.create else quick_rules(args.url, wanted)
    return {"type": "create" if args.create else "match", "rules": wanted, "name": args.name}


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays one game of inarow, and prints its result.")
    parser.add_argument("url", nargs="?", type=socket_url, default="ws://127.0.0.1:8080/v1/ws")
    parser.add_argument("--rules", type=rules, help="a preset's name, or JSON")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--create", action="store_true", help="open a room in place of a match")
    place.add_argument("--room", help="join this room in place of a match")
    parser.add_argument("--token", help="with --room, take this token's seat")
    parser.add_argument("--name", default="Pybot")
    parser.add_argument("--credential", default=os.environ.get("INAROW_CREDENTIAL"))
    args = parser.parse_args()
    try:
        print(json.dumps(play_game(args.url, entry_request(args), args.credential)))
    except Refused as refusal:
        sys.exit(f"refused: {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
