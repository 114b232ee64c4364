"""Splits the time for one Go Fish reference into its phases. Linux only. docs/performance.md gives the method."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from speed import ENVIRONMENT, ROOT

from evenhand.forks import in_fork
from evenhand.grading.identify import identify
from evenhand.grading.pipeline import grade_submission
from evenhand.grading.suite.run import keep_collected, run_suite, validate_suite
from evenhand.grading.work import open_work
from evenhand.intake import read_upload
from evenhand.languages import SUFFIXES
from evenhand.reports.pages.report import write_result
from evenhand.result import Result
from evenhand.rubric.course import Course

ASSIGNMENT = Course(ROOT).assignment("gofish")
ROUNDS = 15


def start_up(reference: Path, out: Path) -> dict[str, float]:
    """What a single run pays, and a class pays only once."""
    command = [sys.executable, "-X", "importtime", "-m", "evenhand", "grade", reference, "-a", "gofish", "--out", out]
    log = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True).stderr
    seconds: Counter[str] = Counter()
    for line in log.splitlines()[1:]:
        microseconds, _, module = line.removeprefix("import time:").split("|")
        whose = "Evenhand" if module.strip().startswith("evenhand") else "libraries"
        seconds[f"Importing {whose}"] += int(microseconds) / 1e6
    began = time.perf_counter()
    in_fork(partial(validate_suite, ASSIGNMENT))
    return {**seconds, "Starting pytest, and collecting the suite": time.perf_counter() - began}


def one_student(reference: Path) -> dict[str, float]:
    began = time.perf_counter()
    submission = identify(read_upload(reference, SUFFIXES.values()), ASSIGNMENT.course, ASSIGNMENT, None)
    with open_work(submission) as work:
        built, cpu_before = time.perf_counter(), time.process_time()
        run_suite(ASSIGNMENT, work)
        checks, cpu = time.perf_counter() - built, time.process_time() - cpu_before
    return {
        "Reading, building and matching, and starting the agent": built - began,
        "The checks and their calls, in the grader": cpu,
        "Waiting for the agent to run the student's code": checks - cpu,
    }


def report(result: Result, out: Path) -> dict[str, float]:
    began = time.perf_counter()
    write_result(result, out)
    return {"Writing the result and the report": time.perf_counter() - began}


def measure(language: str, out: Path) -> None:
    reference = ROOT / "reference/gofish" / language
    rounds = [start_up(reference, out) for _ in range(ROUNDS)]

    def as_a_worker() -> None:
        submission = identify(read_upload(reference, SUFFIXES.values()), ASSIGNMENT.course, ASSIGNMENT, None)
        for number, seconds in enumerate(rounds):
            result = grade_submission(submission)
            own = shutil.copytree(reference, out / f"student{number}", ignore=shutil.ignore_patterns("__pycache__"))
            for path in own.iterdir():  # so that nothing is found in a cache
                path.write_text(path.read_text("utf-8") + "\n" * (number + 1), "utf-8")
            seconds |= in_fork(partial(one_student, own)) | report(result, out)

    keep_collected(ASSIGNMENT, as_a_worker)
    print(language.title())
    for phase in rounds[0]:
        print(f"  {phase}: {1000 * statistics.median(seconds[phase] for seconds in rounds):.0f} ms")


if __name__ == "__main__":
    for name in SUFFIXES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, Path(scratch))
