"""Measures how `evenhand batch` scales: `python benchmarks/scale.py [SMALL LARGE] [--jobs N]`.

Each class is a Canvas zip of model-written Go Fish submissions, Java and Python in turn, no two alike. Exits with 1
unless every score is that of a single run, memory stays under 1 GB, and time grows by at most 1.1 times the size.
"""

import argparse
import csv
import os
import runpy
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import evenhand

ROOT = Path(__file__).resolve().parents[1]
MB = 1_000_000
MOST_MEMORY, MOST_GROWTH = 1000 * MB, 1.1
EXAMPLES = runpy.run_path(str(ROOT / "examples" / "class" / "make.py"))
KINDS: list[dict[str, bytes]] = [files for files in EXAMPLES["uploads"]().values() if files]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak: int  # bytes


def single_scores(scratch: Path) -> list[list[float | None] | None]:
    """Each kind's total and its criteria's scores, as `evenhand grade` has them."""
    scores: list[list[float | None] | None] = []
    for number, files in enumerate(KINDS):
        path = scratch / f"single{number}.zip"
        path.write_bytes(EXAMPLES["zipped"](files))
        try:
            result = evenhand.grade(path, "gofish", course=ROOT)
            scores.append([result.score, *(each.score for each in result.criteria)])
        except evenhand.InputError:
            scores.append(None)
    return scores


def make_class(path: Path, size: int) -> None:
    entries = {}
    for student in range(size):
        for number, (name, data) in enumerate(KINDS[student % len(KINDS)].items()):
            comment = {".java": f"// {student}\n", ".py": f"# {student}\n"}.get(Path(name).suffix, "")
            entries[f"student{student:05}_{student}_{number}_{name}"] = data + comment.encode()
    path.write_bytes(EXAMPLES["zipped"](entries))


def memory(root: psutil.Process) -> int:
    """The resident memory of a whole tree. Shared pages count once for each process, so this errs on the high side."""
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def measure(download: Path, out: Path, jobs: int) -> Run:
    command = [sys.executable, "-m", "evenhand", "batch", download, "-a", "gofish", "--out", out, "--jobs", str(jobs)]
    began, peak = time.monotonic(), 0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory(process))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"evenhand batch exited with {process.returncode}.")
    return Run(time.monotonic() - began, peak)


def count_agreeing(out: Path, singles: list[list[float | None] | None]) -> int:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        header, *rows = csv.reader(table)
    agreeing = 0
    for row in rows:
        cells = [row[header.index("score")], *row[header.index("max_score") + 1 : header.index("late")]]
        scores = [float(cell) for cell in cells] if cells[0] else None
        agreeing += scores == singles[int(row[header.index("id")]) % len(singles)]
    return agreeing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", nargs="?", type=int, default=100)
    parser.add_argument("large", nargs="?", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {arguments.jobs} workers, load {psutil.getloadavg()[0]:.1f} at the start\n")
    print("| Students | Time | Peak memory | As in single runs | Rerun, unchanged |\n|---|---|---|---|---|")
    runs, holds = [], True
    with tempfile.TemporaryDirectory(prefix="evenhand-scale-") as scratch:
        singles = single_scores(Path(scratch))  # which also warms the caches
        for size in (arguments.small, arguments.large):
            download, out = Path(scratch, f"{size}.zip"), Path(scratch, f"out{len(runs)}")
            make_class(download, size)
            runs.append(run := measure(download, out, arguments.jobs))
            agreeing = count_agreeing(out, singles)
            again = measure(download, out, arguments.jobs)
            holds &= agreeing == size and run.peak < MOST_MEMORY
            cells = size, f"{run.seconds:.1f} s", f"{run.peak // MB} MB", agreeing, f"{again.seconds:.1f} s"
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    ratio, most = runs[1].seconds / runs[0].seconds, MOST_GROWTH * arguments.large / arguments.small
    print(f"\nThe large class took {ratio:.1f} times as long. The target is at most {most:.1f}.")
    return 0 if holds and ratio <= most else 1


if __name__ == "__main__":
    sys.exit(main())
