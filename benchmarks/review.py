"""Time the desk in a large class: `python benchmarks/review.py [STUDENTS]`.

Two Go Fish submissions are graded, and their results are copied to fill the class. Each student already has five
decisions. A time runs in Chromium, from the key's press until the new screen has been laid out.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from evenhand.classroom.adjustments.decisions import Decision
from evenhand.classroom.store.folder import ClassFolder
from evenhand.classroom.store.roster import ROSTER, load_roster
from evenhand.classroom.store.stored_class import StoredClass

ROOT = Path(__file__).resolve().parents[1]
EVENHAND = [sys.executable, "-m", "evenhand"]
ROUNDS = 20
LAPTOP = {"width": 1366, "height": 768}
TIMER = """
addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
addEventListener("idle", () => {
  document.body.getBoundingClientRect();
  window.took = performance.now() - pressed;
});
"""
TIME_TAKEN = """async () => {
  while (document.body.ariaBusy) await new Promise((resolve) => addEventListener("idle", resolve, { once: true }));
  return took;
}"""


def make_class(home: Path, size: int) -> Path:
    shutil.copytree(ROOT / "reference/gofish/python", home / "class/right")
    shutil.copytree(ROOT / "examples/submissions/gofish-python", home / "class/wrong")
    folder = ClassFolder(home / "out")
    batch = ["batch", home / "class", "-a", "gofish", "--out", folder.path]
    subprocess.run([*EVENHAND, *batch], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    roster = load_roster(folder)
    for number in range(2, size):
        entry, key = roster.entries[number % 2], f"student{number}"
        for kind in ("students", "uploads"):
            shutil.copy(folder.hidden / kind / f"{entry.student.key}.json", folder.hidden / kind / f"{key}.json")
        roster.entries.append(entry.model_copy(update={"student": replace(entry.student, key=key, name=key)}))
    folder.store(roster, ROSTER)
    stored = StoredClass(folder.path)
    decisions = [Decision(add="-1", comment=f"Remark number {number}.", marker="A marker") for number in range(5)]
    seen = stored.snapshot()
    stored.save(seen, dict.fromkeys(seen.entries, decisions))
    return folder.path


def measure(address: str, server: psutil.Process) -> dict[str, list[float]]:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=LAPTOP)
        page.add_init_script(TIMER)
        page.goto(address, timeout=120_000)

        times: dict[str, list[float]] = defaultdict(list)

        def timed(name: str, *keys: str) -> None:
            before = sum(server.cpu_times()[:2])
            for key in keys:
                page.keyboard.press(key)
            times[name].append(page.evaluate(TIME_TAKEN))
            times[f"{name}, the server's CPU"].append(1000 * (sum(server.cpu_times()[:2]) - before))

        timed("first student", "n")
        for _ in range(ROUNDS):
            timed("save", "w", "x", "Enter")
            assert page.inner_text("#status") == "Comment saved."
            timed("next student", "ArrowRight")
            timed("next criterion", "j")
        timed("the class", "o")
        timed("a group of half the class", "g")
        timed("a save for that group", "m", "x", "Enter")
        assert page.inner_text("#status").startswith("Saved for")
        return times


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = make_class(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1000)
        with subprocess.Popen([*EVENHAND, "review", out, "--no-open"], stdout=subprocess.PIPE, text=True) as server:
            try:
                times = measure(server.stdout.readline().strip(), psutil.Process(server.pid))
            finally:
                server.terminate()
    for name, taken in times.items():
        print(f"{name}: median {statistics.median(taken):.0f} ms, slowest {max(taken):.0f} ms, of {len(taken)}")


if __name__ == "__main__":
    main()
