"""Every mistake gets a score. This is a small seeded sample of what benchmarks/slips.py tries."""

import subprocess
import sys

import pytest

from commands import LANGUAGES, ROOT


@pytest.mark.parametrize("language", LANGUAGES)
def test_work_with_planted_slips_gets_a_score(language):
    count = {"java": 3, "python": 6}[language]  # Java is slower, and its compiler lets fewer slips through
    command = [sys.executable, ROOT / "benchmarks/slips.py", f"--language={language}", f"--count={count}", "--jobs=1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.stdout == f"{count} of {count} got a score\n", done.stderr
