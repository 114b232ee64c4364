"""Finds the machine's JDK, and runs its tools."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evenhand.errors import GraderError

OLDEST = 17
HOW_TO_INSTALL = (
    "Install one with `sudo apt install default-jdk` (Debian, Ubuntu), `brew install --cask temurin` (macOS) or "
    "`winget install EclipseAdoptium.Temurin.25.JDK` (Windows), or set JAVA_HOME to one that you have."
)
_KILLED = (-9, -15, 143)  # from outside, so it is worth another try. A JVM turns SIGTERM into 143
_SUFFIX = ".exe" if os.name == "nt" else ""


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str  # "17.0.15"

    @property
    def release(self) -> int:
        return int(re.split(r"\D", self.version.removeprefix("1."))[0])

    def tool(self, name: str) -> Path:
        return self.home / "bin" / f"{name}{_SUFFIX}"


def find_jdk() -> Jdk:
    """The first usable JDK, from JAVA_HOME or else from PATH. Raises GraderError if there is none."""
    return _find(os.environ.get("JAVA_HOME"), os.environ.get("PATH", os.defpath))


def run_tool(*command: str | Path, typed: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    """Run a JDK's tool on our own code, ignoring the user's options for it."""
    environment = {name: value for name, value in os.environ.items() if not re.search("JAVA.*OPTIONS|CLASSPATH", name)}

    def run() -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            command, input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, timeout=300
        )

    try:
        done = run()
        return run() if done.returncode in _KILLED else done
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, str(error).encode())


@cache
def _find(java_home: str | None, path: str) -> Jdk:
    flaws = []
    for launcher in _launchers(java_home, path):
        jdk = _identify(launcher)
        if jdk is None:
            flaws.append(f"{launcher} is not a working Java")
        elif jdk.release < OLDEST:
            flaws.append(f"{jdk.home} is Java {jdk.release}")
        elif not jdk.tool("javac").is_file():
            flaws.append(f"{jdk.home} is only a runtime, with no compiler")
        else:
            return jdk
    found = " and ".join(dict.fromkeys(flaws)) or "none was found"
    raise GraderError(f"Java work needs a JDK, {OLDEST} or newer, but {found}. {HOW_TO_INSTALL}")


def _launchers(java_home: str | None, path: str) -> Iterator[Path]:
    if java_home:
        yield Path(java_home.strip('"'), "bin", f"java{_SUFFIX}")
    for name in ("javac", "java"):
        if found := shutil.which(name, path=path):
            yield Path(found).resolve().with_name(f"java{_SUFFIX}")


def _identify(launcher: Path) -> Jdk | None:
    if not launcher.is_file():
        return None
    home = launcher.resolve().parent.parent
    try:
        version = re.search(r'^JAVA_VERSION="?(\d[^"\s]*)', (home / "release").read_text("utf-8", "replace"), re.M)
    except OSError:
        version = None
    if version:
        return Jdk(home, version[1])
    # macOS, Windows and version managers put a stand-in on the PATH, which only the JVM can see through.
    settings = os.fsdecode(run_tool(launcher, "-XshowSettings:properties", "-version").stdout)
    place, version = re.search(r"java\.home = (.+)", settings), re.search(r"java\.version = (\d\S*)", settings)
    return Jdk(Path(place[1].strip()), version[1]) if place and version else None
