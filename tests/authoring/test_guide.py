"""The pages for authors are true: their commands run, their snippets work, and they leave nothing out."""

import re
import shlex
import shutil
from typing import get_args

import pytest
from pydantic import BaseModel

import evenhand as engine
from checks.first_year import make_course, solution
from commands import LANGUAGES, ROOT, evenhand, lost
from evenhand import checks
from evenhand.languages import SUFFIXES, language_named
from evenhand.rubric import interface, model
from grading.plain_pytest_run import run_pytest

GUIDE = "\n".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("authoring", "vocabulary", "rubric"))
EXAMPLE = ROOT / "examples/course"


def blocks(kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


def run_all(commands, folder):
    for program, *arguments in map(shlex.split, commands.splitlines()):
        done = {"evenhand": evenhand, "pytest": run_pytest}[program](*arguments, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.java
def test_the_commands_run_and_the_example_verifies(tmp_path):
    starting, trying = blocks("sh")
    run_all(starting, tmp_path)
    assert "evenhand verify" in trying
    run_all(trying, shutil.copytree(EXAMPLE, tmp_path / "finished"))


def test_the_snippets_come_from_code_that_is_run():
    paths = [path for path in (EXAMPLE / "rubric").rglob("*") if path.suffix in (".py", ".toml")]
    paths += [ROOT / "rubric/gofish/test_shuffle.py", ROOT / "tests/checks/test_building_blocks.py"]
    sources = [path.read_text("utf-8") for path in paths]
    snippets = [each for each in blocks("toml") + blocks("python") if not each.startswith("def ")]
    assert len(snippets) > 3
    assert [each for each in snippets if not any(each in source for source in sources)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_other_snippets_pass(language, tmp_path):
    course = make_course(tmp_path / "course", "\n".join(each for each in blocks("python") if each.startswith("def ")))
    result = engine.grade(solution(tmp_path / "work", language, 1), "all", course=course)
    assert result.score == result.max_score > 0


def test_the_hidden_check_catches_what_the_others_miss_and_tells_nothing(tmp_path):
    work = shutil.copytree(EXAMPLE / "reference/bank/python", tmp_path / "work")
    (work / "account.py").write_text((work / "account.py").read_text().replace("amount > self", "amount >= self"))
    result = engine.grade(work, course=EXAMPLE)
    assert (result.score, lost(result)) == (17, {"account.withdraw", "design.clarity"})
    assert [(check.status, check.reproduction) for _, check in result.failures()] == [("failed", None)]


def test_every_name_key_and_exception_is_described():
    tables = [each for module in (model, interface) for each in vars(module).values() if isinstance(each, type)]
    keys = [f.alias or name for t in tables if issubclass(t, BaseModel) for name, f in t.model_fields.items()]
    languages = list(map(language_named, SUFFIXES))
    names = {
        *keys,
        *get_args(model.Stock.model_fields["check"].annotation),
        *set(checks.__all__) - {"Work", "Status"},
        *(name for each in languages for kind, names in each.exceptions.items() for name in (kind, *names)),
        *(name for each in languages for name in each.unintended_exceptions),
    }
    assert {name for name in names if not re.search(rf'`(@|"|with )?{name}\b', GUIDE)} == set()
