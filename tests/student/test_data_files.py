"""A student's data files, in `pack` and under `check --watch`."""

import zipfile

from commands import copy_reference, write
from evenhand.student import watch


def test_data_files_are_packed(run, tmp_path):
    sleuth = copy_reference("sleuth", "python", tmp_path / "work")
    write(sleuth, {"data/names.csv": "Ada", ".env": "secret", "build/names.csv": "stale"})
    assert run("pack", "--out", tmp_path / "work.zip", cwd=sleuth).code == 0
    with zipfile.ZipFile(tmp_path / "work.zip") as archive:
        assert [name for name in archive.namelist() if not name.endswith(".py")] == ["data/names.csv"]


def test_saving_a_data_file_that_the_code_uses_sets_off_a_check(tmp_path):
    write(tmp_path, {"card.py": "open('names.csv')", "names.csv": "Ada", "notes.txt": ""})
    unsaved = ["notes.txt", "names.csv"]
    saves = watch.saves(tmp_path, lambda: write(tmp_path, {unsaved.pop(0): "changed"}))
    next(saves)
    assert len(unsaved) == 2
    next(saves)
    assert unsaved == []
