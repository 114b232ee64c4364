"""An instructor's existing test files, as they go into a drafted assignment."""

from collections.abc import Sequence
from pathlib import Path

from evenhand.errors import InputError, RubricError
from evenhand.intake import File
from evenhand.languages.base import Language

_PYTEST_SETTINGS = "conftest.py"


def read_tests(paths: Sequence[Path], language: Language) -> list[File]:
    """The files, and the fixtures that pytest would find beside them."""
    for path in paths:
        if path.suffix != language.suffix or not path.is_file():
            raise InputError(f"{path} is not a {language.suffix} file. Give --tests a file of {language.title} tests.")
    beside = [path.with_name(_PYTEST_SETTINGS) for path in paths if path.suffix == ".py"]
    found = {path.name: path for path in (*paths, *filter(Path.is_file, beside))}
    return [File(name, File(name, path.read_bytes()).text.encode()) for name, path in found.items()]


def count_tests(files: Sequence[File], language: Language) -> dict[str, int]:
    """The number of tests in each file, by the name that a stock check gives it. Helper files are left out."""
    sources = {file.path: file.text for file in files}
    counts = {}
    for file in files:
        name = file.path if language.features.modules else file.stem
        try:
            listed = language.tests.list_tests(name, sources)
        except RubricError as error:
            raise InputError(f"{error} Nothing was written.") from None
        if listed and listed.tests:
            counts[name] = len(listed.tests)
    if not counts:
        raise InputError(f"No test was found in {files[0].name}. Give --tests the file that holds the tests.")
    return counts
