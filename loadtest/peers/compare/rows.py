"""The rows of the results table: each one's servers, load, metric and target."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .measure import Load, Timing, Window, bytes_per_connection, side_by_side
from .servers import BOARDGAME, BUN, COLYSEUS, FLOOR, ServerSpec, inarow

DUELS = Load(rooms=500)
SPECTATORS = Load(rooms=1, spectators=2000)
FIXED_RATE = Load(rooms=500, rate=1000)
IDLE_CONNECTIONS = 10_000


@dataclass(frozen=True)
class Metric:
    title: str
    value: Callable[[Window], float]
    format: str = ",.0f"


MOVES = Metric("Moves per CPU-second", lambda window: window.moves / window.cpu_seconds)
DELIVERIES = Metric(
    "Deliveries per CPU-second to 2,000 spectators",
    lambda window: window.deliveries / window.cpu_seconds,
)
CPU_PER_MOVE = Metric(
    "CPU µs a move, at 5,000 rooms against 500",
    lambda window: window.cpu_seconds / window.moves * 1e6,
    ".1f",
)


def latency(percentile: int) -> Metric:
    def value(window: Window) -> float:
        return sorted(window.latencies_ms)[len(window.latencies_ms) * percentile // 100]

    return Metric(f"p{percentile} in ms at 1,000 moves a second", value, ".2f")


LATENCIES = (latency(99), latency(50))


@dataclass(frozen=True)
class Target:
    label: str
    is_met: Callable[[float], bool]

    def verdict(self, figure: float) -> str:
        return f"{self.label}: {'met' if self.is_met(figure) else '**missed**'}"


def at_least(minimum: float) -> Target:
    return Target(f"{minimum} or more", lambda ratio: ratio >= minimum)


@dataclass(frozen=True)
class SideBySide:
    """Compares two servers under load at the same time. The target applies to the first metric."""

    ours: ServerSpec
    theirs: ServerSpec
    target: Target | None = None
    metrics: tuple[Metric, ...] = (MOVES,)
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
            target = self.target if metric is self.metrics[0] else None
            yield [
                metric.title,
                f"{median(ours):{metric.format}} ({self.ours.name})",
                f"{median(theirs):{metric.format}} ({self.theirs.name})",
                f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
                target.verdict(median(ratios)) if target else "",
            ]


@dataclass(frozen=True)
class IdleMemory:
    """Measures one server at a time, and compares `ours` with `theirs`, or else with a target."""

    ours: tuple[ServerSpec, ...]
    theirs: tuple[ServerSpec, ...] = ()

    @property
    def servers(self) -> tuple[ServerSpec, ...]:
        return self.ours + self.theirs

    def measure(self, _: Timing) -> Iterator[list[str]]:
        title = f"Bytes for each of {IDLE_CONNECTIONS:,} idle players"
        target = Target("5,500 or less", lambda size: size <= 5500)
        sizes, cells = [], []
        for server in self.servers:
            sizes.append(bytes_per_connection(server, IDLE_CONNECTIONS))
            cells.append(f"{sizes[-1]:,.0f} ({server.name})")
            if not self.theirs:
                yield [title, cells[-1], "", "", target.verdict(sizes[-1])]
            elif server in self.theirs:
                yield [title, cells[0], cells[-1], f"{sizes[0] / sizes[-1]:.2f}", ""]


Row = SideBySide | IdleMemory


def against_peers(program: Path | None) -> dict[str, Row]:
    memory, sqlite = inarow("inarow", program)
    hosted = replace(memory, name=f"hosted, {memory.name}", protocol="hosted")
    hosted_sqlite = replace(sqlite, name=f"hosted, {sqlite.name}", protocol="hosted")
    even = Target("within 5% of 1", lambda ratio: abs(ratio - 1) <= 0.05)
    lower = Target("below 1", lambda ratio: ratio < 1)
    return {
        "control": SideBySide(memory, memory, even),
        "bun": SideBySide(memory, BUN, at_least(1.0)),
        "floor": SideBySide(memory, FLOOR, at_least(0.7)),
        "colyseus": SideBySide(sqlite, COLYSEUS, at_least(2.5)),
        "boardgame": SideBySide(sqlite, BOARDGAME),
        "hosted": SideBySide(hosted, memory, at_least(0.9)),
        "hosted-sqlite": SideBySide(hosted_sqlite, sqlite, at_least(0.9)),
        "spectators": SideBySide(memory, FLOOR, at_least(0.85), (DELIVERIES,), SPECTATORS),
        "latency": SideBySide(sqlite, COLYSEUS, lower, LATENCIES, FIXED_RATE),
        "scale": SideBySide(memory, memory, None, (CPU_PER_MOVE,), Load(rooms=5000), DUELS),
        "scale-floor": SideBySide(FLOOR, FLOOR, None, (CPU_PER_MOVE,), Load(rooms=5000), DUELS),
        "idle": IdleMemory((sqlite, memory)),
        "idle-peers": IdleMemory((sqlite,), (FLOOR, BUN, COLYSEUS, BOARDGAME)),
    }


def against_build(program: Path | None, other: Path | None) -> dict[str, Row]:
    memory, sqlite = inarow("inarow", program)
    other_memory, other_sqlite = inarow("other build", other)
    return {
        "build-memory": SideBySide(memory, other_memory),
        "build-sqlite": SideBySide(sqlite, other_sqlite),
        "build-spectators": SideBySide(memory, other_memory, None, (DELIVERIES,), SPECTATORS),
        "build-latency": SideBySide(sqlite, other_sqlite, None, LATENCIES, FIXED_RATE),
        "build-idle": IdleMemory((sqlite,), (other_sqlite,)),
    }
