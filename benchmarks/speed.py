"""Times Evenhand beside javac with JUnit 5, and beside plain pytest, on the same Go Fish submissions.

Needs a JDK and Debian's `junit5`. docs/performance.md gives the method.
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "benchmarks/peers"
EVENHAND = Path(sys.executable).with_name("evenhand")
JARS = ("junit-jupiter*", "junit-platform*", "opentest4j*", "open-test*", "picocli*", "univocity*", "apiguardian*")
# Both sides keep their bytecode, and pytest loads none of the plugins that happen to be installed.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
FAULTY_EVERY = 4


def run(*command: object, folder: Path = ROOT, codes: Sequence[int] = (0,)) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode not in codes:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def write_class(folder: Path, language: str, size: int) -> list[Path]:
    """The reference, with a declaration of its own in each file. Every fourth has a fault."""
    students = [folder / f"student{number:02}" for number in range(size)]
    for number, student in enumerate(students, 1):
        shutil.copytree(ROOT / "reference/gofish" / language, student, ignore=shutil.ignore_patterns("__pycache__"))
        for path in student.iterdir():
            mark = f"\nclass Own{path.stem}{number} {{}}\n" if language == "java" else f"\nOWN = {number}\n"
            text = path.read_text("utf-8") + mark
            if number % FAULTY_EVERY == 0:
                text = text.replace("A23456789TJQK", "A234567890JQK")
            path.write_text(text, "utf-8")
    return students


def junit(student: Path) -> None:
    jars = {jar.resolve() for pattern in JARS for jar in Path("/usr/share/java").glob(f"{pattern}.jar")}
    if not jars:
        sys.exit("JUnit 5 was not found. Install Debian's junit5.")
    with tempfile.TemporaryDirectory() as classes:
        path = os.pathsep.join([classes, *map(str, sorted(jars))])
        run("javac", "-cp", path, "-d", classes, *student.glob("*.java"), PEERS / "GoFishChecks.java")
        launcher = "org.junit.platform.console.ConsoleLauncher"
        said = run("java", "-cp", path, launcher, "-c", "GoFishChecks", "--details=summary", codes=(0, 1))
    if "30 tests started" not in said:
        sys.exit(f"JUnit did not run the checks:\n{said}")


def pytest(student: Path, checks: str = "gofish_checks.py") -> None:
    options = ("-q", "-c", os.devnull, "--rootdir", PEERS, "-p", "no:cacheprovider")
    said = run(sys.executable, "-m", "pytest", *options, PEERS / checks, folder=student, codes=(0, 1))
    shutil.rmtree(student / "__pycache__", ignore_errors=True)  # a submission is new each time
    if " passed" not in said or "test_main_size" in said:  # which no planted fault fails
        sys.exit(f"pytest did not run the checks:\n{said}")


def peer_class(peer: Callable[[Path], None], students: list[Path], jobs: int) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(peer, students))


def evenhand_class(students: list[Path], jobs: int) -> None:
    with tempfile.TemporaryDirectory() as out:  # a new one, so that no result is reused
        run(EVENHAND, "batch", students[0].parent, "-a", "gofish", "--out", out, "--jobs", jobs, "--require-sandbox")
        with Path(out, "grades.csv").open(encoding="utf-8-sig") as grades:
            full_marks = sum(row["score"] == "100" for row in csv.DictReader(grades))
    if full_marks != len(students) - len(students) // FAULTY_EVERY:
        sys.exit(f"Evenhand gave full marks to {full_marks} of {len(students)}.")


def evenhand_one(student: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        run(EVENHAND, "grade", student, "-a", "gofish", "--out", out, "--require-sandbox", "--fail-under", 100)


def compare(title: str, ours: Callable[[], object], theirs: Callable[[], object], rounds: int) -> None:
    """The two take turns, so that a change in the machine's load falls on both."""
    seconds: list[list[float]] = [[], []]
    for _ in range(rounds):
        for side, work in zip(seconds, (ours, theirs), strict=True):
            began = time.perf_counter()
            work()
            side.append(time.perf_counter() - began)
    own, peer = map(statistics.median, seconds)
    print(f"| {title} | {own:.2f} s | {peer:.2f} s | {own / peer:.2f} | {peer / own:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=40, help="students in a class")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--rounds", type=int, default=3, help="for a class; single runs get five times as many")
    parser.add_argument("--language", choices=["java", "python"])
    options = parser.parse_args()
    print("| Work | Evenhand | Peer | Share of its time | Times as fast |\n|---|---|---|---|---|")
    for language, peer, name in ("java", junit, "javac + JUnit"), ("python", pytest, "pytest"):
        if options.language not in (None, language):
            continue
        with tempfile.TemporaryDirectory() as folder:
            students = write_class(Path(folder), language, options.size)
            one = partial(evenhand_one, students[0]), partial(peer, students[0])
            for warm_up in one:  # which fills the caches that an installation fills once
                warm_up()
            whole = partial(evenhand_class, students, options.jobs), partial(peer_class, peer, students, options.jobs)
            compare(f"A class of {options.size} in {language.title()}, against {name}", *whole, options.rounds)
            if language == "python":
                repeating = partial(
                    peer_class, partial(pytest, checks="gofish_repeated_checks.py"), students, options.jobs
                )
                compare("The same, against pytest with as many repeats", whole[0], repeating, options.rounds)
            compare(f"One {language.title()} submission, against {name}", *one, 5 * options.rounds)
    helps = partial(run, EVENHAND, "--help"), partial(run, sys.executable, "-c", "import typer")
    compare("`evenhand --help`, against importing Typer", *helps, 5 * options.rounds)


if __name__ == "__main__":
    main()
