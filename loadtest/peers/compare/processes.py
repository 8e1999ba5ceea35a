"""A running server and its driver, each pinned to a core."""

import json
import os
import re
import secrets
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from . import install
from .install import Failure
from .servers import Command, Server


@dataclass(frozen=True)
class Load:
    rooms: int = 500
    spectators: int = 0
    rate: int | None = None
    """Moves a second over all rooms, or None for as many as the server allows."""


@dataclass(frozen=True)
class Window:
    """What one server did between two readings."""

    seconds: float
    cpu_seconds: float
    moves: int
    deliveries: int
    p50_ms: float | None
    p99_ms: float | None


class Trial:
    """Starts a server. It and its driver end when `stack` closes."""

    def __init__(self, stack: ExitStack, server: Server) -> None:
        self._stack = stack
        self._server = server
        self._api_key = secrets.token_hex(16)
        *_, self._server_core, self._driver_core = sorted(os.sched_getaffinity(0))
        # Not the system's temporary folder, which may be in memory, where fsync is free.
        install.TOOLS.mkdir(exist_ok=True)
        self._folder = stack.enter_context(tempfile.TemporaryDirectory(dir=install.TOOLS))
        self._process = self._spawn(self._server_core, server.command())
        while not (found := re.match(r"listening on .*:(\d+)", self._read(self._process))):
            pass
        self._port = found[1]
        self._last_reading = time.monotonic(), self._cpu_seconds()

    def connect(self, load: Load) -> None:
        """Fills the rooms, and leaves the players idle."""
        command: Command = [install.built("inarow-peers") / "peers-driver"]
        command += [self._server.wire, self._port]
        command += [f"--rooms={load.rooms}", f"--spectators={load.spectators}"]
        if load.rate:
            command.append(f"--rate={load.rate}")
        self._driver = self._spawn(self._driver_core, command)
        self._read(self._driver)

    def play(self) -> None:
        self._tell("play")

    def window(self) -> Window:
        """What has happened since the last call. Fails if the driver saw anything go wrong."""
        self._tell("report")
        report = json.loads(self._read(self._driver))
        then, cpu_then = self._last_reading
        now, cpu_now = self._last_reading = time.monotonic(), self._cpu_seconds()
        return Window(seconds=now - then, cpu_seconds=cpu_now - cpu_then, **report)

    def resident_bytes(self) -> int:
        rollup = Path(f"/proc/{self._process.pid}/smaps_rollup").read_text()
        return int(rollup.split("Rss:")[1].split()[0]) * 1024

    def _cpu_seconds(self) -> float:
        """User and system time over all threads, those that have ended too."""
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def _spawn(self, core: int, command: Command) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            ["taskset", "--cpu-list", str(core), *command],
            bufsize=0,
            cwd=self._folder,
            env=os.environ | {"NODE_ENV": "production", "INAROW_API_KEY": self._api_key},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def _tell(self, command: str) -> None:
        assert self._driver.stdin
        try:
            self._driver.stdin.write(f"{command}\n".encode())
        except BrokenPipeError:
            raise self._stopped() from None

    def _read(self, process: subprocess.Popen[bytes]) -> str:
        assert process.stdout
        if line := process.stdout.readline():
            return line.decode()
        raise self._stopped()

    def _stopped(self) -> Failure:
        return Failure(f"{self._server.name} or its driver stopped; the reason should be above")
