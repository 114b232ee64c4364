import os
import queue
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from commands import copy_reference, write
from evenhand.student import watch
from student.courses import edit


@pytest.mark.java
@pytest.mark.linux
def test_each_save_is_checked_by_one_warm_compiler(tmp_path):
    work = copy_reference("sleuth", "java", tmp_path / "work")
    command = [sys.executable, "-m", "evenhand", "check", "--watch", "--only", "card.getters", "--out", "reports"]
    with subprocess.Popen(
        command,
        cwd=work,
        env=os.environ | {"COLUMNS": "100"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as watcher:
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)))
        reader.start()

        def screen():
            text = ""
            while "atching" not in text:
                text += lines.get(timeout=120)
            return text

        def save(old, new):
            """As editors do it, in one step."""
            draft = write(tmp_path, {"draft": (work / "Card.java").read_text("utf-8")}) / "draft"
            edit(draft, old, new)
            draft.replace(work / "Card.java")
            return screen()

        def compilers():
            children = psutil.Process(watcher.pid).children(recursive=True)
            return [
                child for child in children if child.status() != "zombie" and "evenhand.Compiler" in child.cmdline()
            ]

        try:
            assert "Score 10 / 10" in screen()
            [compiler] = compilers()
            write(work, {"build/Card.class": "", ".Card.java.swp": "", "notes.txt": ""})
            assert "Lost 3 points: The getters" in save("return number;", "return 0;")
            assert "';' expected" in save("return 0;", "return 0")
            assert "Gained 3 points: The getters" in save("return 0", "return number;")
            away = work.joinpath("Card.java").rename(tmp_path / "Card.java")
            assert "Lost 10 points" in screen()
            away.rename(work / "Card.java")
            assert "Gained 10 points" in screen()
            assert "No change in the score" in save("number;", "number;")
            assert compilers() == [compiler]
            watcher.send_signal(signal.SIGINT)
            assert screen() == "\nStopped watching.\n"
            assert watcher.wait(60) == 0
        finally:
            watcher.kill()
            reader.join()


def test_saving_a_data_file_that_the_code_uses_sets_off_a_check(tmp_path):
    write(tmp_path, {"card.py": "open('names.csv')", "names.csv": "Ada", "notes.txt": ""})
    unsaved = ["notes.txt", "names.csv"]
    saves = watch.saves(tmp_path, lambda: write(tmp_path, {unsaved.pop(0): "changed"}))
    next(saves)
    assert len(unsaved) == 2
    next(saves)
    assert unsaved == []
