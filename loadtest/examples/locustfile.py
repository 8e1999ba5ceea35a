"""Plays real games of tic-tac-toe under Locust. Each user holds both seats of a room.

pip install locust websockets
locust -f locustfile.py --host ws://127.0.0.1:8080 --headless --users 50 --run-time 30s
"""

# Locust need not be installed for this file to be type-checked.
# mypy: disable-error-code="import-not-found, misc, untyped-decorator"

import json
import random
from typing import Any

from locust import User, constant, task
from websockets.sync.client import ClientConnection, connect

CELLS = [(row, col) for row in range(3) for col in range(3)]
TIMEOUT = 10


def read_until(socket: ClientConnection, kind: str) -> Any:
    while (message := json.loads(socket.recv(TIMEOUT)))["type"] != kind:
        if message["type"] == "error":
            raise RuntimeError(message["code"])
    return message


class Duel(User):
    host = "ws://127.0.0.1:8080"
    wait_time = constant(1)

    @task
    def play(self) -> None:
        with connect(f"{self.host}/v1/ws") as mover, connect(f"{self.host}/v1/ws") as other:
            room = self.ask(mover, "joined", type="create")["room"]
            self.ask(other, "joined", type="join", room=room)
            for row, col in random.sample(CELLS, len(CELLS)):
                moved = self.ask(mover, "moved", type="move", row=row, col=col)
                if read_until(other, "moved") != moved:
                    raise RuntimeError("the players were told different things")
                if moved["status"]["state"] != "playing":
                    break
                mover, other = other, mover
            self.ask(mover, "left", type="leave")
            self.ask(other, "left", type="leave")

    def ask(self, socket: ClientConnection, answer: str, **request: Any) -> Any:
        """Times a request until its answer. A failure is counted, and ends the game."""
        with self.environment.events.request.measure("WS", request["type"]) as measured:
            socket.send(json.dumps(request))
            return read_until(socket, answer)
        raise measured["exception"]
