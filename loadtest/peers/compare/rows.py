"""What is compared with what, and the line of the table that each comparison gives."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from . import measure
from .measure import Timing
from .processes import Load, Window
from .servers import BOARDGAME, BUN, COLYSEUS, FLOOR, Server, inarow

HEADINGS = ["Row", "Measure", "inarow", "Against", "Ratio (range)", "Target"]
DUELS = Load(rooms=500)
CROWD = Load(rooms=1, spectators=2000)
PACED = Load(rooms=500, rate=1000)
IDLE_CONNECTIONS = 10_000


@dataclass(frozen=True)
class Metric:
    title: str
    of: Callable[[Window], float]
    format: str = ",.0f"


MOVES = Metric("Moves per CPU-second", lambda window: window.moves / window.cpu_seconds)
DELIVERIES = Metric(
    "Deliveries per CPU-second to 2,000 spectators",
    lambda window: window.deliveries / window.cpu_seconds,
)
COST = Metric(
    "CPU µs a move, at 5,000 rooms against 500",
    lambda window: window.cpu_seconds / window.moves * 1e6,
    ".1f",
)
P50 = Metric("p50 in ms at 1,000 moves a second", lambda window: window.p50_ms or 0, ".2f")
P99 = Metric("p99 in ms at 1,000 moves a second", lambda window: window.p99_ms or 0, ".2f")


@dataclass(frozen=True)
class Target:
    words: str
    is_met: Callable[[float], bool]

    def verdict(self, figure: float) -> str:
        return f"{self.words}: {'met' if self.is_met(figure) else '**missed**'}"


def at_least(least: float) -> Target:
    return Target(f"{least} or more", lambda ratio: ratio >= least)


@dataclass(frozen=True)
class Pair:
    """Two servers side by side. The target is for the first metric."""

    ours: Server
    theirs: Server
    target: Target | None = None
    metrics: tuple[Metric, ...] = (MOVES,)
    load: Load = DUELS
    their_load: Load | None = None

    @property
    def servers(self) -> tuple[Server, ...]:
        return self.ours, self.theirs

    def lines(self, timing: Timing) -> Iterator[list[str]]:
        entrants = [(self.ours, self.load), (self.theirs, self.their_load or self.load)]
        results = measure.side_by_side(entrants, timing)
        for metric in self.metrics:
            ours, theirs = ([metric.of(window) for window in windows] for windows in results)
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
class Footprint:
    """Memory, one server at a time. `ours` are set against `theirs` if any, or else the target."""

    ours: tuple[Server, ...]
    theirs: tuple[Server, ...] = ()

    @property
    def servers(self) -> tuple[Server, ...]:
        return self.ours + self.theirs

    def lines(self, _: Timing) -> Iterator[list[str]]:
        title = f"Bytes for each of {IDLE_CONNECTIONS:,} idle players"
        target = Target("5,500 or less", lambda size: size <= 5500)
        sizes, cells = [], []
        for server in self.servers:
            sizes.append(measure.bytes_per_connection(server, IDLE_CONNECTIONS))
            cells.append(f"{sizes[-1]:,.0f} ({server.name})")
            if not self.theirs:
                yield [title, cells[-1], "", "", target.verdict(sizes[-1])]
            elif server in self.theirs:
                yield [title, cells[0], cells[-1], f"{sizes[0] / sizes[-1]:.2f}", ""]


Row = Pair | Footprint


def against_peers(program: Path | None) -> dict[str, Row]:
    memory = inarow("inarow", program, sqlite=False)
    sqlite = inarow("inarow", program, sqlite=True)
    hosted, hosted_sqlite = (
        replace(plain, name=f"hosted, {plain.name}", wire="hosted") for plain in (memory, sqlite)
    )
    even = Target("within 5% of 1", lambda ratio: abs(ratio - 1) <= 0.05)
    lower = Target("below 1", lambda ratio: ratio < 1)
    return {
        "control": Pair(memory, memory, even),
        "bun": Pair(memory, BUN, at_least(1.0)),
        "floor": Pair(memory, FLOOR, at_least(0.7)),
        "colyseus": Pair(sqlite, COLYSEUS, at_least(2.5)),
        "boardgame": Pair(sqlite, BOARDGAME),
        "hosted": Pair(hosted, memory, at_least(0.9)),
        "hosted-sqlite": Pair(hosted_sqlite, sqlite, at_least(0.9)),
        "spectators": Pair(memory, FLOOR, at_least(0.85), (DELIVERIES,), CROWD),
        "latency": Pair(sqlite, COLYSEUS, lower, (P99, P50), PACED),
        "scale": Pair(memory, memory, None, (COST,), Load(rooms=5000), DUELS),
        "scale-floor": Pair(FLOOR, FLOOR, None, (COST,), Load(rooms=5000), DUELS),
        "idle": Footprint((sqlite, memory)),
        "idle-peers": Footprint((sqlite,), (FLOOR, BUN, COLYSEUS, BOARDGAME)),
    }


def against_build(program: Path | None, other: Path | None) -> dict[str, Row]:
    memory, sqlite = (
        (inarow("inarow", program, sqlite=stored), inarow("other build", other, sqlite=stored))
        for stored in (False, True)
    )
    return {
        "build-memory": Pair(*memory),
        "build-sqlite": Pair(*sqlite),
        "build-spectators": Pair(*memory, metrics=(DELIVERIES,), load=CROWD),
        "build-latency": Pair(*sqlite, metrics=(P99, P50), load=PACED),
        "build-idle": Footprint(sqlite[:1], sqlite[1:]),
    }
