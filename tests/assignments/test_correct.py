"""Every honest reading earns full marks. The samples are model-written, without sight of the suites."""

import shutil
import zipfile

import pytest

import evenhand
from commands import LANGUAGES, ROOT, lost

CORRECT = [
    pytest.param(path, id=f"{path.parent.name}-{path.name}", marks=pytest.mark.java if "java" in path.name else ())
    for path in sorted(
        [*ROOT.glob("reference/*/*"), *ROOT.glob("tests/submissions/correct/*/*")], key=lambda path: path.parts[-2:]
    )
    if path.is_dir() and path.parent != ROOT / "reference/module02"  # which is handed in as a JAR, below
]


@pytest.mark.parametrize("folder", CORRECT)
def test_correct_work_is_recognised_and_loses_nothing(folder):
    result = evenhand.grade(folder)
    assert (result.assignment, result.language) == (folder.parent.name, folder.name.partition("-")[0])
    assert lost(result) == ({"jar.sources"} if result.assignment == "module02" else set())
    assert not result.problems


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_reference_as_a_jar_earns_50(tmp_path, language):
    archive = shutil.make_archive(tmp_path / "work", "zip", ROOT / "reference/module02" / language)
    result = evenhand.grade(shutil.move(archive, tmp_path / "Module02Test.jar"))
    assert (result.assignment, result.language, result.score, result.problems) == ("module02", language, 50, [])


def test_another_assignment_scores_0_and_is_named():
    result = evenhand.grade(ROOT / "reference/sleuth/python/player.py", "module02")
    assert result.score == 0
    assert "None of the task's classes" in result.problems[0].message


def test_a_folder_may_have_any_name_and_titles_use_the_languages_own_names(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for path in (ROOT / "reference/sleuth/python").glob("*.py"):
            archive.write(path, f"cs101::week 3/{path.name}")
    result = evenhand.grade(tmp_path / "work.zip")
    assert result.score == 100
    assert {"how_many_colour", "has_card"} <= {check.title.split()[0] for check in result.checks}
