"""Measures what the worst submissions cost: work in which every method hangs or sleeps, and archive bombs.

    python benchmarks/limits.py [WORD ...]

Only the cases whose names hold every WORD are run. Exits with 1 if a target is missed. Linux and macOS only.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from multiprocessing import Process
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MB = 1_000_000

# Constructors still work, because one that did not would block most checks, and so end the grading sooner.
PYTHON_STALL = """import sys, time
def stall():
    frame = sys._getframe(1)
    while frame and frame.f_code.co_name != "__init__":
        frame = frame.f_back
    while not frame:
        {}
"""
JAVA_STALL = """
public class Stall {{
    public static void stall() {{
        for (StackTraceElement frame : new Throwable().getStackTrace()) {{
            if (frame.getMethodName().endsWith("init>")) return;
        }}
        while (true) {{ {} }}
    }}
}}
"""
WAYS = {
    "hangs": ("pass", ""),
    "sleeps": ("time.sleep(600)", "try { Thread.sleep(600_000); } catch (InterruptedException e) { }"),
}
PYTHON_METHOD = re.compile(r"^( *)def .*:\n", re.MULTILINE)
JAVA_METHOD = re.compile(r"^ +(?:public|private|protected) [^=(\n]+ [a-z]\w*\(.*\) \{", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[Path], object]
    exit_status: int
    most_seconds: float
    most_mb: float = float("inf")
    assignment: str = "sleuth"


def write_stalling(assignment: str, language: str, way: str, folder: Path) -> None:
    reference = ROOT / "reference" / assignment / language
    python, java = WAYS[way]
    for path in (*reference.rglob("*.py"), *reference.rglob("*.java")):
        text, copy = path.read_text("utf-8"), folder / path.relative_to(reference)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if language == "python":
            text = "from stall import stall\n" + PYTHON_METHOD.sub(r"\g<0>\1    stall()\n", text)
            (folder / "stall.py").write_text(PYTHON_STALL.format(python))
        else:
            text = JAVA_METHOD.sub(r"\g<0> Stall.stall();", text)
            package = "".join(re.findall(r"^package .*;", text, re.MULTILINE))
            copy.with_name("Stall.java").write_text(package + JAVA_STALL.format(java))
        copy.write_text(text, "utf-8")


def zipped(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def nested(width: int, depth: int) -> bytes:
    data = zipped({"Card.java": bytes(4 * MB)})
    for _ in range(depth):
        data = zipped({f"{number}.zip": data for number in range(width)})
    return data


def understated() -> bytes:
    """Its headers say that the file has 100 bytes."""
    return zipped({"Card.java": bytes(300 * MB)}).replace((300 * MB).to_bytes(4, "little"), (100).to_bytes(4, "little"))


def endless_tar(compress: Callable[[bytes], bytes]) -> bytes:
    header = tarfile.TarInfo("data.bin")
    header.size = 8_000 * MB
    return compress(header.tobuf()) + compress(bytes(10 * MB)) * 800


def many_headers() -> bytes:
    return gzip.compress(tarfile.TarInfo("a.txt").tobuf() * 1000) * 1000


BOMBS: dict[str, Callable[[], bytes]] = {
    "zip of one 300 MB source": lambda: zipped({"Card.java": bytes(300 * MB)}),
    "zip that understates its size": understated,
    "zip of 4 TB, 16 wide and 5 deep": partial(nested, 16, 5),
    "zip 50 deep": partial(nested, 1, 50),
    "zip of 49,000 sources": lambda: zipped({f"C{number}.java": b"" for number in range(49_000)}),
    "zip of 200,000 files": lambda: zipped({f"{number}.txt": b"" for number in range(200_000)}),
    "tar.gz of 8 GB": partial(endless_tar, gzip.compress),
    "tar.bz2 of 8 GB": partial(endless_tar, bz2.compress),
    "tar.xz of 8 GB": partial(endless_tar, lzma.compress),
    "tar.gz of a million files": many_headers,
}


def cases() -> Iterator[Case]:
    for assignment, language, way in product(("sleuth", "module02", "gofish"), ("java", "python"), WAYS):
        make = partial(write_stalling, assignment, language, way)
        yield Case(f"{assignment}, {language}: every method {way}", make, 0, 30, assignment=assignment)
    for name in BOMBS:
        yield Case(f"bomb: {name}", partial(write_bomb, name), 2, 2, 200)


def write_bomb(name: str, path: Path) -> None:
    path.write_bytes(BOMBS[name]())


def meets_target(case: Case, scratch: Path) -> bool:
    maker = Process(target=case.make, args=[scratch / "upload"])  # or its memory would be counted as the grader's
    maker.start()
    maker.join()
    command = [sys.executable, "-m", "evenhand", "grade", "upload", "-a", case.assignment, "--course", str(ROOT)]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as grader:
        _, status, usage = os.wait4(grader.pid, 0)
    seconds, exit_status = time.monotonic() - began, os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB
    is_met = exit_status == case.exit_status and seconds <= case.most_seconds and megabytes <= case.most_mb
    is_met &= maker.exitcode == 0
    figures = f"{seconds:5.1f} s  {usage.ru_utime + usage.ru_stime:5.1f} s CPU  {megabytes:4.0f} MB  exit {exit_status}"
    print(f"{case.name:42} {figures}  {'ok' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    missed = 0
    for case in cases():
        if all(word in case.name for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as scratch:
                missed += not meets_target(case, Path(scratch))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
