"""Builds, starts and stops servers. Every script that needs a server uses this module."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
TIMEOUT_SECONDS = 60

Command = list[str | Path]


def run(*command: str | Path, **options: Any) -> None:
    """Runs a command in the repository's root, and exits if it fails. Its output goes to stderr."""
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr, **options):
        sys.exit(f"error: `{' '.join(map(str, command))}` failed")


def build_inarow(profile: str) -> Path:
    run("cargo", "build", "--locked", "--package=inarow", f"--profile={profile}")
    return TARGET / profile / "inarow"


def serve_command(inarow: Path, store: str | Path, *flags: str, port: int = 0) -> Command:
    return [inarow, "serve", f"--listen=127.0.0.1:{port}", f"--store={store}", *flags]


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        return [stack.enter_context(each).getsockname()[1] for each in sockets]


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    url: str

    def request(self, method: str, path: str, credential: str = "", body: object = None) -> str:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return str(response.read().decode())

    def cpu_seconds(self) -> float:
        """Returns user plus system time over all threads, including ended ones. Linux only."""
        # This is the id that `clock_getcpuclockid` gives. /proc counts only hundredths of a second.
        return time.clock_gettime(~self.process.pid << 3 | 2)


class Launcher(ExitStack):
    """At the end of its `with` block, kills the processes and deletes the folders that it made."""

    def temporary_folder(self, parent: Path | None = None) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(dir=parent)))

    def spawn(self, command: Command, **options: Any) -> subprocess.Popen[str]:
        process = self.enter_context(subprocess.Popen(command, text=True, **options))
        self.callback(process.kill)
        return process

    def start_server(self, command: Command, **options: Any) -> Server:
        """Starts a program, and waits until it prints `listening on URL`."""
        process = self.spawn(command, stdout=subprocess.PIPE, **options)
        timeout = threading.Timer(TIMEOUT_SECONDS, process.kill)
        timeout.start()
        try:
            for line in process.stdout or []:
                if line.startswith("listening on "):
                    return Server(process, line.split()[-1])
        finally:
            timeout.cancel()
        sys.exit(f"error: `{' '.join(map(str, command))}` did not start")

    def start_nats(self, folder: Path, port: int, *flags: str) -> Server:
        """Starts a NATS server. It need not be ready yet, because inarow retries its connection."""
        program = subprocess.check_output(ROOT / "scripts/get-nats", text=True).strip()
        config = folder / f"nats-{port}.conf"
        config.write_text(f'jetstream {{ store_dir: "{folder}/{port}", sync_interval: always }}')
        command: Command = [program, f"--config={config}", f"--log={config.with_suffix('.log')}"]
        process = self.spawn([*command, "--addr=127.0.0.1", f"--port={port}", *flags])
        return Server(process, f"nats://127.0.0.1:{port}")


def run_script(main: Callable[[Launcher], None]) -> None:
    """Calls `main`, and stops what it started, even after Ctrl-C, SIGTERM or SIGHUP."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        with Launcher() as launcher:
            main(launcher)
    except KeyboardInterrupt:
        sys.exit(130)
