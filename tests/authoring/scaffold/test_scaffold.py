"""`evenhand new`, with and without a solution to draft from."""

import json
import tomllib

import pytest

from checks.first_year import solution
from commands import LANGUAGES, ROOT, evenhand, write
from evenhand.authoring.scaffold.draft import draft_from
from evenhand.authoring.scaffold.placement import place, require_room
from evenhand.authoring.scaffold.starter import starter_files
from evenhand.errors import InputError


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def points(work, course):
    result = json.loads(evenhand("grade", work, "--json", cwd=course).stdout)
    return result["score"], result["max_score"]


def drafted(source, course):
    place(draft_from(source, "draft", None).files, course)
    return tomllib.loads((course / "rubric/draft/rubric.toml").read_text("utf-8"))["classes"]


def test_a_new_assignment_in_one_language_verifies_and_catches_every_fault(tmp_path):
    made = evenhand("new", "week-1", "--language", "Python", cwd=tmp_path)
    assert "wrote rubric/week-1/rubric.toml" in made.stdout
    assert not list(tmp_path.rglob("java"))
    verified = evenhand("verify", "--mutants", "--runs", 1, cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout


@pytest.mark.java
def test_the_java_half_verifies(tmp_path):
    place(starter_files("week1", ["java"]), tmp_path)
    verified = evenhand("verify", "--runs", 1, cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout


def test_nothing_is_overwritten_or_half_written(tmp_path):
    write(tmp_path, {"student_template/one/python/TASK.md": "mine"})
    before = contents(tmp_path)
    refused = evenhand("new", "one", cwd=tmp_path)
    assert (refused.returncode, contents(tmp_path)) == (2, before)
    assert "TASK.md is there already, so nothing was written" in refused.stderr


def test_a_file_in_the_way_is_named(tmp_path):
    with pytest.raises(InputError, match="rubric is a file"):
        place(starter_files("one", ["python"]), write(tmp_path, {"rubric": ""}))
    assert len(contents(tmp_path)) == 1


@pytest.mark.parametrize(
    ("folder", "name", "words"),
    [
        (".", "ONE", "has an assignment 'one' already"),
        (".", "../two", "cannot name an assignment"),
        (".", "week 2", "cannot name an assignment"),
        ("rubric/one", "two", "Run the command at its top"),
        (ROOT, "two", "belongs to Evenhand itself"),
        (ROOT / "graders/evenhand/course", "two", "belongs to Evenhand itself"),
    ],
)
def test_a_wrong_place_or_name_is_refused(tmp_path, folder, name, words):
    place(starter_files("one", ["python"]), tmp_path)
    with pytest.raises(InputError, match=words):
        require_room(tmp_path / folder, name)


def test_a_draft_verifies_even_where_the_solution_is_the_reference_already(tmp_path):
    folder = solution(tmp_path / "reference/all/python", "python", 1)
    before = contents(folder)
    assert evenhand("new", "all", "--from", folder, cwd=tmp_path).returncode == 0
    assert contents(folder) == before
    verified = evenhand("verify", "--runs", 1, cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_draft_from_either_language_grades_the_other_too(language, tmp_path):
    classes = drafted(ROOT / "reference/sleuth" / language, tmp_path)
    assert set(classes["Colour"]["values"]) == {"RED", "GREEN", "YELLOW", "BLUE"}
    assert "public int howManyColourNumber(Colour colour, int number)" in classes["Player"]["members"]
    rubric = tmp_path / "rubric/draft/rubric.toml"
    rubric.write_text(rubric.read_text().replace('["java"]', '["python"]'))
    assert points(ROOT / "reference/sleuth/python", tmp_path) == (6, 6)


def test_pythons_customs_are_put_in_the_rubrics_notation(tmp_path):
    source = """
class Bag:
    def __init__(self, *items): self._items = items
    def __len__(self) -> int: ...
    def __iter__(self): ...
    def _helper(self): ...
    def to_2d(self, row_count: int) -> list[list[str | None]]: ...
    @property
    def top_item(self) -> str: ...
    @top_item.setter
    def top_item(self, item): ...
"""
    write(tmp_path / "work", {"bag.py": source, "test_bag.py": "import unittest\nclass TestBag: ..."})
    members = [
        "public Bag()",
        "public int size()",
        "public List<List<String?>> to_2d(int rowCount)",
        "public String getTopItem()",
        "public void setTopItem(String topItem)",
    ]
    assert drafted(tmp_path / "work", tmp_path) == {"Bag": {"members": members}}
    assert points(tmp_path / "work", tmp_path) == (1, 1)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": "a"}, "has no .java or .py files. Found: notes.txt"),
        ({"a.py": "LIMIT = 3"}, "no class, function or main program"),
        ({"a.py": "class A: ...", "A.java": "class A {}"}, "Choose with --language"),
    ],
)
def test_what_is_no_solution_is_refused(tmp_path, files, words):
    with pytest.raises(InputError, match=words):
        draft_from(write(tmp_path, files), "draft", None)


def test_a_solution_that_does_not_compile_is_drafted_with_a_warning(tmp_path):
    write(tmp_path, {"bag.py": "class Bag:\n    def size(self):\n        return (1\n"})
    made = evenhand("new", "bag", "--from", "bag.py", cwd=tmp_path)
    assert "does not compile, so the draft may lack members. bag.py, line 3" in made.stdout
    assert "size()" in (tmp_path / "rubric/bag/rubric.toml").read_text()
