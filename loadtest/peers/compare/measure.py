"""Runs servers and their drivers, each pinned to a core, and measures CPU time or memory."""

import json
import os
import secrets
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from subprocess import PIPE

from launcher import Launcher

from . import servers
from .servers import TOOLS, ServerSpec

SETTLE_SECONDS = 2


@dataclass(frozen=True)
class Timing:
    warm_up: float
    duration: float
    repeats: int


@dataclass(frozen=True)
class Load:
    rooms: int = 500
    spectators: int = 0
    rate: int | None = None
    """Moves a second over all rooms, or None for full speed."""


@dataclass(frozen=True)
class Window:
    """What one server did in one interval of a measurement."""

    seconds: float
    cpu_seconds: float
    moves: int
    deliveries: int
    latencies_ms: list[float]


class Trial:
    """One running server, and the driver that puts load on it."""

    def __init__(self, launcher: Launcher, spec: ServerSpec) -> None:
        self._launcher = launcher
        self._spec = spec
        self._env = os.environ | {"NODE_ENV": "production", "INAROW_API_KEY": secrets.token_hex(16)}
        *_, server_core, self._driver_core = map(str, sorted(os.sched_getaffinity(0)))
        # The system's temporary folder may be in memory, where fsync costs nothing.
        TOOLS.mkdir(exist_ok=True)
        folder = launcher.temporary_folder(TOOLS)
        command = ["taskset", "-c", server_core, *spec.command()]
        self._server = launcher.start_server(command, cwd=folder, env=self._env)
        self._began, self._cpu_seconds = time.monotonic(), self._server.cpu_seconds()

    def fill_rooms(self, load: Load) -> None:
        """Starts the driver, and waits until its clients have joined. They do not move yet."""
        address = self._server.url.removeprefix("http://")
        options = json.dumps({"protocol": self._spec.protocol, "server": address, **asdict(load)})
        command = ["taskset", "-c", self._driver_core, str(servers.build_peers() / "driver")]
        self._driver = self._launcher.spawn(
            [*command, options], stdin=PIPE, stdout=PIPE, env=self._env
        )
        self._read_line()

    def send_command(self, command: str) -> None:
        assert self._driver.stdin
        # If the driver has stopped, the next read reports it.
        with suppress(BrokenPipeError):
            os.write(self._driver.stdin.fileno(), f"{command}\n".encode())

    def end_window(self) -> Window:
        """Returns what has happened since the last call. Exits if the driver saw an error."""
        self.send_command("report")
        began, before = self._began, self._cpu_seconds
        self._began, self._cpu_seconds = time.monotonic(), self._server.cpu_seconds()
        report = json.loads(self._read_line())
        return Window(self._began - began, self._cpu_seconds - before, **report)

    def resident_bytes(self) -> int:
        rollup = Path(f"/proc/{self._server.process.pid}/smaps_rollup").read_text()
        return int(rollup.split("Rss:")[1].split()[0]) * 1024

    def _read_line(self) -> str:
        assert self._driver.stdout
        failure = f"error: {self._spec.name} or its driver stopped; the reason should be above"
        return self._driver.stdout.readline() or sys.exit(failure)


def side_by_side(runs: list[tuple[ServerSpec, Load]], timing: Timing) -> list[list[Window]]:
    """Returns each server's windows. The servers share one core, so noise affects them equally."""
    with Launcher() as launcher:
        trials = [Trial(launcher, spec) for spec, _ in runs]
        for trial, (_, load) in zip(trials, runs, strict=True):
            trial.fill_rooms(load)
        for trial in trials:
            trial.send_command("play")
        time.sleep(timing.warm_up)
        for trial in trials:
            trial.end_window()
        results: list[list[Window]] = [[] for _ in trials]
        for _ in range(timing.repeats):
            time.sleep(timing.duration)
            for trial, windows in zip(trials, results, strict=True):
                windows.append(trial.end_window())
    if not all(window.moves and window.cpu_seconds for windows in results for window in windows):
        sys.exit("error: a server did too little to measure; raise --duration")
    return results


def bytes_per_connection(spec: ServerSpec, connections: int) -> float:
    """Returns how much the resident set grows for each idle player of a started game."""
    with Launcher() as launcher:
        trial = Trial(launcher, spec)
        time.sleep(SETTLE_SECONDS)
        empty = trial.resident_bytes()
        trial.fill_rooms(Load(rooms=connections // 2))
        time.sleep(SETTLE_SECONDS)
        full = trial.resident_bytes()
        trial.end_window()  # Fails if a connection has been lost.
    return (full - empty) / connections
