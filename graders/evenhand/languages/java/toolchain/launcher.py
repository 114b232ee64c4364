"""Builds and starts our own Java programs: the agent and the compiler."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from evenhand.errors import GraderError
from evenhand.languages.java.toolchain import checksums
from evenhand.languages.java.toolchain.jdk import HOW_TO_INSTALL, Jdk, find_jdk, run_tool
from evenhand.sandbox import Folder, Process, runtime_cache

_HERE = Path(__file__).parent
SOURCES = sorted([*_HERE.glob("*.java"), *_HERE.with_name("agent").glob("*.java")])

_MEGABYTE = 1 << 20
_BESIDE_THE_HEAP = 112 * _MEGABYTE  # the JVM's own data, and the stacks of as many threads as are allowed
_LEAST_HEAP = 48 * _MEGABYTE
_JAR = "evenhand.jar"
_JAR_TIME = 1_000_000_000  # an archive holds only for a JAR of the same time, whichever worker wrote it
_A_BUILD = re.compile(r"java-\d+-[0-9a-f]{16}|\.evenhand-building-\w+")  # whole, or cut short by a kill
_KEPT_SECONDS = 30 * 24 * 3600  # since a build was last used
_FLAGS = (
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:CICompilerCount=1",
    "-XX:C1MaxInlineLevel=3",  # in so short a life, compiling costs as much as running
    "-XX:C1MaxInlineSize=15",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-Xlog:disable",
    "-Xrs",  # or a SIGTERM from outside would look like the program's own exit
    "-Xms24m",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
    # Classes live for one check, too briefly to repay generated accessors.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djdk.reflect.useNativeAccessorOnly=true",
)


def start(
    program: str,
    memory: int,
    folder: Folder | Path | None = None,
    options: Sequence[str] = (),
    jars: Sequence[Path] = (),
) -> Process:
    """Start "Agent" or "Compiler" in the sandbox, where it may read `jars` too."""
    jdk = find_jdk()
    built = _built(jdk, runtime_cache())
    if not (checksums.is_whole(built / _JAR) and checksums.is_whole(built / f"{program}.jsa")):
        _build(jdk, built)
    heap = max(memory - _BESIDE_THE_HEAP, _LEAST_HEAP)
    usual = f"-Xmx{heap // _MEGABYTE}m", f"-XX:SharedArchiveFile={built / program}.jsa"
    if isinstance(folder, Folder):
        options = [*options, f"-Djava.io.tmpdir={folder.temporary}", f"-Duser.home={folder.temporary}"]
    command = _command(jdk, built, program, *usual, *options)
    return Process(command, readable=[jdk.home, built, *jars], memory=heap + _BESIDE_THE_HEAP, folder=folder)


def _command(jdk: Jdk, built: Path, program: str, *options: str) -> list[str]:
    return [str(jdk.tool("java")), *_FLAGS, *options, "-cp", str(built / _JAR), f"evenhand.{program}"]


@cache
def _built(jdk: Jdk, cache: Path) -> Path:
    """The folder for a build of these sources with this JDK."""
    digest = hashlib.sha256(ascii((jdk, jdk.tool("java").stat().st_mtime, _FLAGS)).encode())
    for source in SOURCES:
        digest.update(source.read_bytes())
    built = cache.absolute() / f"java-{jdk.release}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        os.utime(built)  # which marks it as in use
    return built


def _build(jdk: Jdk, built: Path) -> None:
    """Build into the cache. Each file moves into place whole, so several workers can build at once."""
    try:
        built.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=built.parent, prefix=".evenhand-building-") as scratch:
            checksums.publish(_compile(jdk, Path(scratch)), built)
            compiled = _archive(jdk, built, Path(scratch, "Compiler.jsa"), [{"sources": [rehearsal()]}])
            _archive(jdk, built, Path(scratch, "Agent.jsa"), _rehearsed_requests(compiled))
        _remove_old_builds(built.parent)
    except OSError as error:
        raise GraderError(
            f"Cannot write to {built}: {error.strerror}. Set EVENHAND_CACHE to another folder."
        ) from error


def _remove_old_builds(cache: Path) -> None:
    """Remove the builds that have long gone unused, and nothing else: the cache may hold the user's own things."""
    for entry in cache.iterdir():
        with suppress(OSError):
            if _A_BUILD.fullmatch(entry.name) and time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(entry)


def _compile(jdk: Jdk, scratch: Path) -> Path:
    options = "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-XDstringConcat=inline"
    done = run_tool(jdk.tool("javac"), *options, "-cp", scratch, "-d", scratch, *SOURCES)
    if done.returncode:
        raise _unusable(jdk, done.stdout)
    with zipfile.ZipFile(scratch / _JAR, "w") as jar:
        for path in sorted(scratch.glob("evenhand/*.class")):
            jar.writestr(zipfile.ZipInfo(f"evenhand/{path.name}"), path.read_bytes())
    os.utime(scratch / _JAR, (_JAR_TIME, _JAR_TIME))
    return scratch / _JAR


def _archive(jdk: Jdk, built: Path, archive: Path, requests: list[dict[str, Any]]) -> Any:
    """Rehearse a program and keep the classes that it loads, which halves its start. Returns its first answer."""
    listing = archive.with_suffix(".classes")
    typed = "\n".join(["answer:", *map(json.dumps, requests), ""]).encode()
    done = run_tool(*_command(jdk, built, archive.stem, f"-XX:DumpLoadedClassList={listing}"), typed=typed)
    answers = done.stdout.split(b"answer:")[1:]
    if len(answers) != len(requests):
        raise _unusable(jdk, done.stdout)
    options = "-Xshare:dump", f"-XX:SharedClassListFile={listing}", f"-XX:SharedArchiveFile={archive}"
    if run_tool(*_command(jdk, built, archive.stem, *options)).returncode == 0 and archive.exists():
        checksums.publish(archive, built)
    else:
        checksums.do_without(archive.name, built)  # it only starts more slowly
    return json.loads(answers[0].splitlines()[0])


def rehearsal() -> tuple[str, str]:
    """The name and the text of a sample source, for warming up the compiler."""
    return "Rehearsal.java", (_HERE / "Rehearsal.java").read_text("utf-8")


def _rehearsed_requests(compiled: Any) -> list[dict[str, Any]]:
    # Imported here, so that the compiler's start does not wait for it.
    from evenhand.proxy.protocol import Fields, Invoke, Items, Load, Main, New, Ref, request_json

    classes = {found["name"]: found["bytes"] for found in compiled["classes"]}
    name, made = "evenhand.Rehearsal", Ref(1, "Rehearsal")
    return [
        request_json(Load(code={"classes": classes, "files": dict.fromkeys(classes, "Rehearsal.java")})),
        request_json(New(class_id=name, args=(Items("list", (1,)),)), fresh=True),
        request_json(Fields(on=made)),
        request_json(Invoke(on=made, member="compareTo", args=(None,))),
        request_json(Main(class_id=name, input="1\n")),
    ]


def _unusable(jdk: Jdk, output: bytes) -> GraderError:
    said = output.decode("utf-8", "replace").strip()[:500]
    return GraderError(f"The JDK in {jdk.home} does not work: {said}\n{HOW_TO_INSTALL}")
