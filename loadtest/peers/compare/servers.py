"""The servers to compare, and how to build or install each on first use."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from launcher import ROOT, TARGET, Command, build_inarow, run, serve_command

PEERS = ROOT / "loadtest/peers"
SERVERS = PEERS / "servers"
TOOLS = ROOT / ".tools"
MIN_NODE_VERSION = 22


@dataclass(frozen=True)
class ServerSpec:
    name: str
    protocol: str
    """The name of the driver's adapter for this server."""
    command: Callable[[], Command]
    """Installs the server if necessary, and returns the command that starts it."""


@cache
def build_peers() -> Path:
    """Builds the driver and the relay, and returns the folder that they are in."""
    paths = [f"--manifest-path={PEERS}/Cargo.toml", f"--target-dir={TARGET}/peers"]
    run("cargo", "build", "--locked", "--profile=dist", *paths)
    return TARGET / "peers/dist"


@cache
def find_node() -> Path:
    if found := shutil.which("node"):
        version = subprocess.check_output([found, "--print", "process.versions.node"], text=True)
        if int(version.split(".")[0]) >= MIN_NODE_VERSION:
            return Path(found)
    prefix = TOOLS / "node"
    if not (prefix / "bin/node").exists():
        if not shutil.which("micromamba"):
            sys.exit(f"error: put Node {MIN_NODE_VERSION}+ on PATH, or micromamba to install it")
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=24")
    return prefix / "bin/node"


def install_npm_packages() -> None:
    wanted = SERVERS / "package-lock.json"
    installed = SERVERS / "node_modules/installed-lock.json"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        env = os.environ | {"PATH": f"{find_node().parent}{os.pathsep}{os.environ['PATH']}"}
        run("npm", "ci", f"--prefix={SERVERS}", "--ignore-scripts", "--no-audit", env=env)
        shutil.copy(wanted, installed)


def node_command(script: str) -> Command:
    install_npm_packages()
    return [find_node(), SERVERS / script]


def bun_command() -> Command:
    install_npm_packages()
    # With install scripts off, the program stays in its platform's package.
    for program in sorted(SERVERS.glob("node_modules/@oven/bun-linux-*/bin/bun")):
        if "musl" not in program.parents[1].name:
            return [program, SERVERS / "bun.js"]
    sys.exit("error: npm installed no Bun for this platform")


def inarow(name: str, program: Path | None) -> tuple[ServerSpec, ServerSpec]:
    """Returns a build of inarow in memory and on SQLite. The default is to build this checkout."""

    @cache
    def command(store: str) -> Command:
        return serve_command(program or build_inarow("dist"), store, "--limits=off", "--log=warn")

    memory = ServerSpec(f"{name} in memory", "inarow", lambda: command("memory"))
    return memory, ServerSpec(f"{name} on SQLite", "inarow", lambda: command("inarow.db"))


FLOOR = ServerSpec("the floor", "relay", lambda: [build_peers() / "relay"])
BUN = ServerSpec("Bun", "inarow", bun_command)
COLYSEUS = ServerSpec("Colyseus", "colyseus", lambda: node_command("colyseus.js"))
BOARDGAME = ServerSpec("boardgame.io", "boardgame", lambda: node_command("boardgame.js"))
