"""Times `evenhand check --watch`, from a save to the last line of its result, on each reference."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from speed import ENVIRONMENT, EVENHAND, ROOT

COMMENTS = {".java": "//", ".py": "#"}


def seconds_per_save(reference: Path, saves: int, pause: float) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(shutil.copytree(reference, Path(folder, "work"), ignore=shutil.ignore_patterns("__pycache__")))
        source = max(
            (each for each in work.rglob("*") if each.suffix in COMMENTS), key=lambda each: each.stat().st_size
        )
        command = [EVENHAND, "check", "--watch", "-a", reference.parent.name]
        with subprocess.Popen(command, cwd=work, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as watcher:
            assert watcher.stdout
            screens = (line for line in watcher.stdout if "Watching (" in line)
            seconds = []
            try:
                next(screens)
                for number in range(saves):
                    time.sleep(pause)
                    began = time.perf_counter()
                    source.write_text(f"{source.read_text('utf-8')}{COMMENTS[source.suffix]} {number}\n", "utf-8")
                    next(screens)
                    seconds.append(time.perf_counter() - began)
            finally:
                watcher.terminate()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saves", type=int, default=9)
    parser.add_argument("--pause", type=float, default=2, help="seconds before each save")
    parser.add_argument("--language", choices=["java", "python"], default="*")
    options = parser.parse_args()
    print("| Work | Median | Slowest |\n|---|---|---|")
    for reference in sorted(ROOT.glob(f"reference/*/{options.language}/")):
        seconds = seconds_per_save(reference, options.saves, options.pause)
        name = f"{reference.parent.name} in {reference.name.title()}"
        print(f"| {name} | {statistics.median(seconds):.2f} s | {max(seconds):.2f} s |", flush=True)


if __name__ == "__main__":
    main()
