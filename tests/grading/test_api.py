"""The public `grade`, which leaves its caller's process as it is."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import evenhand
from commands import ROOT
from evenhand.errors import GraderError, InputError, RubricError
from evenhand.grading.identify import MixedLanguagesError

SLEUTH = ROOT / "reference" / "sleuth"
# It has no `__main__` guard. Its hooks see every change, however brief.
SCRIPT = """
import os, sys
import evenhand

os.environ["PYTEST_ADDOPTS"] = "-k nothing"
changes, streams = [], set()
sys.addaudithook(lambda event, _: event in ("os.putenv", "os.unsetenv", "os.chdir") and changes.append(event))
grade, modules, path = evenhand.grade, dict(sys.modules), list(sys.path)
sys.setprofile(lambda *_: streams.add(sys.stdout))
result = grade(sys.argv[1])
sys.setprofile(None)
assert modules.items() <= sys.modules.items() and sys.path == path
print(result.score == result.max_score, changes, streams == {sys.__stdout__}, {"pytest", "rubric"} & {*sys.modules})
"""


def test_a_script_keeps_its_environment_modules_and_output(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-W", "error", tmp_path / "script.py", SLEUTH / "python"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False)
    assert (done.stdout.strip(), done.stderr) == ("True [] True set()", "")


def test_each_thread_gets_its_own_result():
    works = [SLEUTH / "python", SLEUTH / "python" / "player.py"]
    with ThreadPoolExecutor(2) as threads:
        whole, part = threads.map(lambda work: evenhand.grade(work, "sleuth", course=ROOT), works)
    assert whole.score == whole.max_score > part.score


def test_errors_keep_their_classes(grade_counter):
    with pytest.raises(MixedLanguagesError, match="more than one language"):
        evenhand.grade(SLEUTH, "sleuth", course=ROOT)
    with pytest.raises(InputError, match="must be java or python"):
        evenhand.grade(SLEUTH, "sleuth", language="c", course=ROOT)
    with pytest.raises(RubricError, match="ZeroDivisionError"):
        grade_counter(suite=("from evenhand", "1 / 0\nfrom evenhand"))


def test_a_suite_that_prints_or_ends_its_process_harms_no_later_call(grade_counter, capfd):
    with pytest.raises(GraderError, match=r"died \(exit status 5\)"):
        grade_counter(suite=("counter.add(2)", "__import__('os')._exit(5)"))
    assert grade_counter(suite=("counter.add(2)", "__import__('os').write(1, b'noise'); counter.add(2)")).score == 4
    assert capfd.readouterr() == ("", "")
