"""Compares inarow with its peers on loopback, and prints a Markdown table.

Builds or installs any missing program, and needs Linux with two cores. Two servers run at once on
one core, with their drivers on another. Each figure is the median of the windows after a warm-up.
"""

import argparse
import os
import resource
import sys
from pathlib import Path

from launcher import run_script

from . import rows, servers
from .measure import Timing


def executable_path(text: str) -> Path:
    path = Path(text).resolve()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return path


def parse_options() -> tuple[dict[str, rows.Row], Timing]:
    parser = argparse.ArgumentParser(
        prog="scripts/compare",
        description=__doc__,
        epilog=f"Rows: {', '.join(rows.against_peers(None))}. "
        f"With --against: {', '.join(rows.against_build(None, None))}.",
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="what to measure (default: all)")
    add("--inarow", type=executable_path, metavar="PATH", help="measure this, not a fresh build")
    add("--against", type=executable_path, metavar="PATH", help="compare with this, not the peers")
    add("--warm-up", type=float, default=4, metavar="SECONDS", help="default: %(default)s")
    add("--duration", type=float, default=4, metavar="SECONDS", help="of a window; default: 4")
    add("--repeats", type=int, default=3, metavar="N", help="windows; default: %(default)s")
    options = parser.parse_intermixed_args()
    if options.warm_up < 0 or options.duration <= 0 or options.repeats < 1:
        parser.error("--duration and --repeats must be positive, and --warm-up not negative")

    peers = rows.against_peers(options.inarow)
    builds = rows.against_build(options.inarow, options.against) if options.against else {}
    known = peers | builds
    names = options.rows or builds or peers
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no row is called {unknown[0]}; choose from {', '.join(known)}")
    timing = Timing(options.warm_up, options.duration, options.repeats)
    return {name: known[name] for name in names}, timing


def main() -> None:
    chosen, timing = parse_options()
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        sys.exit("error: the comparison needs Linux and two cores")
    _, max_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    # Build and install everything first, so that no build disturbs a measurement.
    servers.build_peers()
    for row in chosen.values():
        for server in row.servers:
            server.command()

    print("| Row | Measure | inarow | Against | Ratio (range) |")
    print("| --- | --- | --- | --- | --- |")
    for name, row in chosen.items():
        for cells in row.measure(timing):
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


run_script(lambda _: main())
