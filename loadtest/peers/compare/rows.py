"""The rows of the results table: each one's servers, load and metrics."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .measure import Load, Timing, Window, bytes_per_connection, side_by_side
from .servers import BOARDGAME, BUN, COLYSEUS, FLOOR, ServerSpec, inarow

DUELS = Load(rooms=500)
SPECTATORS = Load(rooms=1, spectators=2000)
EVEN_RATES = (1000, 5000)
IDLE_CONNECTIONS = 10_000


@dataclass(frozen=True)
class Metric:
    title: str
    value: Callable[[Window], float]
    format: str = ",.1f"


CPU_PER_MOVE = Metric("CPU µs a move", lambda window: window.cpu_seconds / window.moves * 1e6)
CPU_PER_DELIVERY = Metric(
    "CPU µs a delivery", lambda window: window.cpu_seconds / window.deliveries * 1e6
)
SPEED = Metric("Moves a second", lambda window: window.moves / window.seconds, ",.0f")


def latency(percentile: int) -> Metric:
    def value(window: Window) -> float:
        return sorted(window.latencies_ms)[len(window.latencies_ms) * percentile // 100]

    return Metric(f"Latency in ms, p{percentile}", value)


CPU_AND_LATENCY = (CPU_PER_MOVE, latency(50), latency(99))


@dataclass(frozen=True)
class SideBySide:
    """Compares two servers under load at the same time."""

    ours: ServerSpec
    theirs: ServerSpec
    metrics: tuple[Metric, ...] = (CPU_PER_MOVE,)
    load: Load = DUELS
    their_load: Load | None = None

    @property
    def servers(self) -> tuple[ServerSpec, ...]:
        return self.ours, self.theirs

    def measure(self, timing: Timing) -> Iterator[list[str]]:
        runs = [(self.ours, self.load), (self.theirs, self.their_load or self.load)]
        results = side_by_side(runs, timing)
        for metric in self.metrics:
            ours, theirs = ([metric.value(window) for window in windows] for windows in results)
            ratios = list(map(operator.truediv, ours, theirs))
            yield [
                metric.title,
                f"{median(ours):{metric.format}} ({self.ours.name})",
                f"{median(theirs):{metric.format}} ({self.theirs.name})",
                f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            ]


@dataclass(frozen=True)
class IdleMemory:
    """Measures one server at a time, and compares `ours` with each of `theirs`."""

    ours: ServerSpec
    theirs: tuple[ServerSpec, ...]

    @property
    def servers(self) -> tuple[ServerSpec, ...]:
        return self.ours, *self.theirs

    def measure(self, _: Timing) -> Iterator[list[str]]:
        ours = bytes_per_connection(self.ours, IDLE_CONNECTIONS)
        for server in self.theirs:
            theirs = bytes_per_connection(server, IDLE_CONNECTIONS)
            yield [
                f"Bytes for each of {IDLE_CONNECTIONS:,} idle players",
                f"{ours:,.0f} ({self.ours.name})",
                f"{theirs:,.0f} ({server.name})",
                f"{ours / theirs:.2f}",
            ]


Row = SideBySide | IdleMemory


def at_even_rates(name: str, ours: ServerSpec, theirs: ServerSpec) -> dict[str, Row]:
    return {
        f"{name}-{rate}": SideBySide(ours, theirs, CPU_AND_LATENCY, replace(DUELS, rate=rate))
        for rate in EVEN_RATES
    }


def against_peers(program: Path | None) -> dict[str, Row]:
    memory, sqlite = inarow("inarow", program)
    hosted = replace(memory, name=f"hosted, {memory.name}", protocol="hosted")
    hosted_sqlite = replace(sqlite, name=f"hosted, {sqlite.name}", protocol="hosted")
    many = Load(rooms=5000)
    return {
        **at_even_rates("control", sqlite, sqlite),
        **at_even_rates("colyseus", sqlite, COLYSEUS),
        **at_even_rates("bun", sqlite, BUN),
        "control": SideBySide(memory, memory),
        "colyseus": SideBySide(sqlite, COLYSEUS),
        "boardgame": SideBySide(sqlite, BOARDGAME),
        "bun-sqlite": SideBySide(sqlite, BUN),
        "bun": SideBySide(memory, BUN),
        "floor": SideBySide(memory, FLOOR),
        "hosted": SideBySide(hosted, memory),
        "hosted-sqlite": SideBySide(hosted_sqlite, sqlite),
        "spectators": SideBySide(memory, FLOOR, (CPU_PER_DELIVERY,), SPECTATORS),
        "scale": SideBySide(memory, memory, load=many, their_load=DUELS),
        "scale-floor": SideBySide(FLOOR, FLOOR, load=many, their_load=DUELS),
        "idle": IdleMemory(sqlite, (memory, FLOOR, BUN, COLYSEUS, BOARDGAME)),
    }


def against_build(program: Path | None, other: Path | None) -> dict[str, Row]:
    memory, sqlite = inarow("inarow", program)
    other_memory, other_sqlite = inarow("other build", other)
    return {
        **at_even_rates("build", sqlite, other_sqlite),
        "build-memory": SideBySide(memory, other_memory),
        "build-sqlite": SideBySide(sqlite, other_sqlite),
        "build-one-room": SideBySide(sqlite, other_sqlite, (CPU_PER_MOVE, SPEED), Load(rooms=1)),
        "build-ten-rooms": SideBySide(sqlite, other_sqlite, (CPU_PER_MOVE, SPEED), Load(rooms=10)),
        "build-spectators": SideBySide(memory, other_memory, (CPU_PER_DELIVERY,), SPECTATORS),
        "build-idle": IdleMemory(sqlite, (other_sqlite,)),
    }
