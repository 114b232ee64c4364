"""Grades the same work many times, and counts the different scores. There should be one."""

import argparse
import multiprocessing
import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from evenhand.grading.runner import Task, grade_all
from evenhand.intake import Upload, read_upload
from evenhand.languages import SUFFIXES
from evenhand.result import Result
from evenhand.rubric.course import Assignment, bundled_course

# Each fault shows in about one run of main in five, the least that has to cost the same every time.
FAULTS = {
    ("module02", "python"): ("    deck.sort()", "    if random.randrange(5):\n        deck.sort()"),
    ("gofish", "java"): ("void shuffle() {", "void shuffle() { if (random.nextInt(5) == 0) { remove(0); }"),
}


def score_of(result: Result) -> float | None:
    return result.score


def with_fault(upload: Upload, old: str, new: str) -> Upload:
    files = tuple(replace(file, data=file.text.replace(old, new).encode()) for file in upload.files)
    if files == upload.files:
        sys.exit(f"The reference no longer has {old!r}.")
    return replace(upload, files=files)


def scores(upload: Upload, assignment: Assignment, times: int) -> Counter[str]:
    tasks = (Task(str(number), upload, score_of) for number in range(times))
    return Counter(str(score) for _, score in grade_all(tasks, assignment, os.cpu_count() or 1))


def spin() -> None:
    while True:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=200)
    parser.add_argument("--busy", action="store_true", help="keep every core busy with something else too")
    options = parser.parse_args()
    for _ in range((os.cpu_count() or 1) * options.busy):
        multiprocessing.Process(target=spin, daemon=True).start()
    steady = True
    for (name, language), fault in FAULTS.items():
        assignment = bundled_course().assignment(name)
        correct = read_upload(Path(assignment.reference(language)), SUFFIXES.values())
        for kind, upload in ("correct", correct), ("faulty", with_fault(correct, *fault)):
            found = scores(upload, assignment, options.times)
            steady &= len(found) == 1
            print(f"{name} {language} {kind}: {dict(found)}", flush=True)
    sys.exit(not steady)


if __name__ == "__main__":
    main()
