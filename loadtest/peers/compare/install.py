"""Builds or installs each program the first time that it is needed, and says where it is."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SERVERS = ROOT / "loadtest/peers/servers"
TOOLS = ROOT / ".tools"
OLDEST_NODE = 22


class Failure(Exception):
    """Something that the user can act on, shown without a traceback."""


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    if subprocess.run(command, cwd=ROOT, env=env, stdout=sys.stderr, check=False).returncode:
        raise Failure(f"`{' '.join(map(str, command))}` failed")


@cache
def built(package: str) -> Path:
    """Builds a crate with the `dist` profile, and gives the folder that its programs are in."""
    run("cargo", "build", "--profile", "dist", "--locked", "--package", package)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "dist"


@cache
def node() -> Path:
    if found := shutil.which("node"):
        version = subprocess.check_output([found, "--print", "process.versions.node"], text=True)
        if int(version.split(".")[0]) >= OLDEST_NODE:
            return Path(found)
    prefix = TOOLS / "node"
    if not (prefix / "bin/node").exists():
        if not shutil.which("micromamba"):
            raise Failure(f"put Node {OLDEST_NODE} or later on PATH, or micromamba to install it")
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "nodejs=24")
    return prefix / "bin/node"


@cache
def packages() -> Path:
    """Installs the peers' npm packages, and gives their folder."""
    folder = SERVERS / "node_modules"
    wanted, installed = SERVERS / "package-lock.json", folder / "installed-lock.json"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        env = os.environ | {"PATH": f"{node().parent}{os.pathsep}{os.environ['PATH']}"}
        run(
            "npm", "ci", "--prefix", SERVERS, "--ignore-scripts", "--no-audit", "--no-fund", env=env
        )
        shutil.copy(wanted, installed)
    return folder


def bun() -> Path:
    # With install scripts off, the program stays in its platform's package.
    for program in sorted(packages().glob("@oven/bun-linux-*/bin/bun")):
        if "musl" not in program.parents[1].name:
            return program
    raise Failure("npm installed no Bun for this platform")
