"""`evenhand similar`: the comparison of a download that is not graded."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from evenhand.classroom.lms import Student, open_download
from evenhand.classroom.similarity.comparison import TABLE, compare
from evenhand.classroom.similarity.folder import PairsFolder
from evenhand.classroom.similarity.overview import Overview
from evenhand.classroom.similarity.pair_page import TEMPLATES
from evenhand.classroom.similarity.work import Author, Work, digest, given_files
from evenhand.errors import InputError
from evenhand.intake import File, Upload, read_upload
from evenhand.languages import SUFFIXES, language_named
from evenhand.matching.selection import Candidates
from evenhand.reports.pages.environment import render_page_from
from evenhand.rubric.course import Assignment
from evenhand.storage import claim_output, write_atomically

PAGE = "similarity.html"
_FOLDER = "pairs"
_MOST_CHARACTERS = 1_000_000  # of one submission; more than that is libraries or data


def compare_download(
    path: Path, assignment: Assignment | None, out: Path, *, against: Sequence[Path], starter: Path | None, every: bool
) -> Overview:
    """Compare the class at `path`, and write the table and the pages in `out`."""
    given = {language: given_files(assignment, language) if assignment else {} for language in SUFFIXES}
    if starter:
        upload = read_upload(starter, SUFFIXES.values())
        if not upload.files:
            raise InputError(f"There is no starter code in {starter}. Found: {upload.describe()}.")
        for language, suffix in SUFFIXES.items():
            given[language] |= {f"{index}{suffix}": file.text for index, file in enumerate(upload.sources(suffix))}
    with ExitStack() as stack:
        reader = _Reader(stack, assignment, out)
        authors = [reader.author(student) for student in reader.students(path)]
        for number, other in enumerate(against, 1):
            authors += reader.outsiders(other, number)
        claim_output(out, [TABLE, PAGE, _FOLDER])
        overview = compare(authors, given.__getitem__, PairsFolder(out / _FOLDER, PAGE), every=every)
    title = assignment.rubric.title if assignment else path.resolve().name
    values = {"similarity": overview, "title": title, "knows_starter": any(given.values())}
    write_atomically(out / PAGE, render_page_from(TEMPLATES, "similar_list.html", **values))
    return overview


@dataclass
class _Reader:
    """Turns downloads into authors. The downloads stay open until `stack` is closed."""

    stack: ExitStack
    assignment: Assignment | None
    out: Path
    _file_names: set[str] = field(default_factory=set)  # that the class uses

    def students(self, path: Path) -> list[Student]:
        rubric = self.assignment.rubric if self.assignment else None
        return self.stack.enter_context(open_download(path, rubric, self.out)).students

    def author(self, student: Student) -> Author:
        version = ""
        with suppress(InputError):
            upload = student.read()
            version = digest(upload.digest, self._rubric_version)
            self._file_names.update(file.plain_name for file in upload.files)
        return Author(student.key, student.name, partial(self._read, student), student.group, version)

    def outsiders(self, path: Path, number: int) -> Iterator[Author]:
        """An earlier class, or one solution. Loose files that are named like the class's own are one solution."""
        name, students = path.resolve().name, []
        with suppress(InputError):
            students = self.students(path)
        if not students or any(student.origin in self._file_names for student in students):
            upload = read_upload(path, SUFFIXES.values())
            if not upload.files:
                raise InputError(f"There is no code to compare against in {path}. Found: {upload.describe()}.")
            work = self._work(upload)
            yield Author(f"against-{number}/", name, lambda: work, is_outside=True)
            return
        for author in map(self.author, students):
            key = f"against-{number}/{author.key}"
            yield Author(key, f"{name}/{author.name}", author.read, version=author.version, is_outside=True)

    @cached_property
    def _rubric_version(self) -> str:
        return self.assignment.digest() if self.assignment else ""

    def _read(self, student: Student) -> Work:
        try:
            return self._work(student.read())
        except InputError:
            return Work()

    def _work(self, upload: Upload) -> Work:
        """The files that would be graded, or else all sources, in the language that has the most code."""
        language = max(SUFFIXES, key=lambda name: sum(len(file.data) for file in upload.sources(SUFFIXES[name])))
        files = upload.sources(SUFFIXES[language])
        # Choosing costs as much as all the rest, so it is done only where there are files to spare.
        if self.assignment and len(files) > len(self.assignment.rubric.classes):
            files = Candidates(upload, language_named(language)).select(self.assignment.rubric).files or files
        return Work(language, _texts(files))


def _texts(files: Sequence[File]) -> dict[str, str]:
    """Each file's text by its path, without second copies."""
    texts: dict[str, str] = {}
    seen, room = set(), _MOST_CHARACTERS
    for file in sorted(files, key=lambda file: file.in_build_folder):
        if file.text not in seen and len(file.text) <= room:
            texts["/".join((*file.archives, file.path)) if file.path in texts else file.path] = file.text
            seen.add(file.text)
            room -= len(file.text)
    return texts
