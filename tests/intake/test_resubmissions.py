"""Which of a student's uploads count."""

import pytest

from commands import write
from evenhand.classroom.lms import open_download
from intake.packing import tarred, zipped

OLD = {"card.py": "old, and longer", "deck.py": "old", "extra.py": "old"}
NEW = {"card.py": "new", "deck.py": "new"}


def packed(name, files):
    return (
        zipped(files) if name.endswith(".zip") else tarred({path: text.encode() for path, text in files.items()}, "gz")
    )


def read(tmp_path, files):
    """The sources that count, and what the instructor is told."""
    with open_download(write(tmp_path / "class", files), None, tmp_path / "out") as download:
        student = download.students[0]
        upload = student.read()
    return sorted((file.name, file.text) for file in upload.files), " ".join([*student.doubts, *upload.notes])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("work.v2.zip", "work-1.v2.zip"),
        ("work.v2.zip", "work.v2-1.zip"),
        ("work-1.1.0.tar.gz", "work-2.1.0.tar.gz"),
        ("work.zip", "work.tgz"),
        ("work.zip", "fixed.zip"),
        ("work-1.zip", "work.zip"),
    ],
)
def test_canvas_s_later_archive_wins_whole(tmp_path, first, second):
    sources, told = read(tmp_path, {f"a_1_99_{first}": packed(first, OLD), f"a_1_100_{second}": packed(second, NEW)})
    assert sources == list(NEW.items())
    assert f"later {second}" in told


@pytest.mark.parametrize("folder", ["Ada_1_assignsubmission_file", "ada"])
@pytest.mark.parametrize("copy", ["work-1.v2.zip", "work.v2 (1).zip"])
def test_elsewhere_the_numbered_copy_wins_whole(tmp_path, folder, copy):
    files = {f"{folder}/work.v2.zip": zipped(OLD), f"{folder}/{copy}": zipped(NEW), "bo/card.py": ""}
    assert read(tmp_path, files) == (list(NEW.items()), f"The later {copy} was graded in place of work.v2.zip.")


def test_a_namesake_in_another_format_wins_even_if_it_holds_less(tmp_path):
    files = {"a_1_7_work.zip": zipped(OLD), "a_1_8_work.tgz": packed("work.tgz", {"card.py": "new"})}
    assert read(tmp_path, files)[0] == [("card.py", "new")]


def test_a_later_archive_replaces_loose_files(tmp_path):
    assert read(tmp_path, {"a_1_7_card.py": "old", "a_1_8_work.zip": zipped(NEW)})[0] == list(NEW.items())


def test_archives_that_are_parts_of_one_work_all_count(tmp_path):
    files = {"a_1_7_src.zip": zipped(OLD), "a_1_8_tests.zip": zipped({"test_card.py": "new", "__init__.py": ""})}
    sources, told = read(tmp_path, files)
    assert (len(sources), told) == (5, "")
    sources, told = read(tmp_path, {"a_1_9_fix.zip": zipped({"card.py": "new"})})
    assert len(sources) == 6
    assert "src.zip and fix.zip both hold card.py" in told
