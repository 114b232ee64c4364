"""What users see and store, word for word. `UPDATE_GOLDEN=1 pytest tests/cli/test_golden.py` renews it."""

import json
import os
import re
from pathlib import Path

import pytest

from commands import ROOT, evenhand
from evenhand import Result

GOLDEN = Path(__file__).with_name("golden")
UPDATING = bool(os.environ.get("UPDATE_GOLDEN"))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("golden")
    settings = {"COLUMNS": "100", "PYTHONHASHSEED": "random"}  # the seed makes it a new Python, not a fork
    run = evenhand("grade", ROOT / "examples/submissions/sleuth-python", cwd=folder, env=settings)
    result = json.loads((folder / "evenhand-out/result.json").read_text("utf-8"))
    # The protections, and the line that names missing ones, depend on the machine.
    said = re.sub(r"Graded without some.*?\n(?=Report:)", "", run.stdout, flags=re.DOTALL)
    return said.replace(os.sep, "/"), result | {"protections": {}}


def test_the_result(graded):
    path = GOLDEN / "result.json"
    if UPDATING:
        path.write_text(json.dumps(graded[1], indent=1, ensure_ascii=False) + "\n", "utf-8")
    assert graded[1] == json.loads(path.read_text("utf-8"))
    assert Result.model_validate_json(path.read_bytes()).model_dump() == graded[1]


def test_the_readme_shows_real_output(graded):
    path = ROOT / "README.md"
    before, command, shown, after = re.split(r"(?s)(\$ evenhand grade .*?\n)(.*?)(?=```)", path.read_text("utf-8"))
    if UPDATING:
        shown = graded[0]
        path.write_text(before + command + shown + after, "utf-8")
    assert shown == graded[0]
