"""Orders the files that offer the same class or function. docs/uploads.md gives the rule."""

from collections.abc import Collection, Iterable, Mapping

from evenhand.intake import File
from evenhand.languages.outline import Survey
from evenhand.rubric.names import edit_distance, words

_SPARE_WORDS = {"old", "backup", "backups", "bak", "copy", "draft", "starter", "template", "skeleton"}
_TEST_FOLDERS = {"test", "tests"}  # only as whole names: a project may well be called CardTest


class Ranking:
    """Gives sort keys, lowest for the best file. `offers` has, for each declared name, the files that offer it."""

    def __init__(self, surveys: Mapping[File, Survey], package: str | None, offers: Iterable[Collection[File]]) -> None:
        self._surveys = surveys
        self._package = package
        self._places = [set(map(place_of, files)) for files in offers]

    def of_class(self, file: File, name: str = "") -> tuple[object, ...]:
        survey = self._surveys[file]
        return (
            survey.is_test,
            len(file.archives),
            file.in_build_folder + sum(map(_is_spare, file.path.split("/")[:-1])),
            -sum(place_of(file) in places for places in self._places),
            survey.package != self._package,
            edit_distance(name, file.stem) != 0,
            -file.copy_number,
            -len(file.text),
            file.path,
        )

    def of_function(self, file: File, name: str, count: int) -> tuple[object, ...]:
        """The key for a file that defines `count` of the declared functions."""
        rank = self.of_class(file, name)
        is_spare = not _SPARE_WORDS.isdisjoint(words(file.stem))
        return *rank[:3], is_spare, -count, *rank[3:]


def place_of(file: File) -> tuple[tuple[str, ...], str]:
    """The archives and the folder that a file is in."""
    return file.archives, file.path.rpartition("/")[0]


def _is_spare(folder: str) -> bool:
    return folder.lower() in _TEST_FOLDERS or not _SPARE_WORDS.isdisjoint(words(folder))
