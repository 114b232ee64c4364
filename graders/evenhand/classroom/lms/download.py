"""Opens a download, and sorts its entries into students and strays."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from evenhand.classroom.lms.layouts import METADATA, PAPERWORK, recognise
from evenhand.classroom.lms.student import Part, Student, give_keys
from evenhand.errors import InputError
from evenhand.intake import ARCHIVE_SUFFIXES, plain_suffix, split_copy
from evenhand.intake.tree import Node, OnDisk, is_output, open_tree
from evenhand.languages import SUFFIXES
from evenhand.rubric.model import Rubric
from evenhand.rubric.names import words

_PROJECT_FOLDERS = {"bin", "build", "dist", "doc", "docs", "lib", "meta-inf", "out", "target", "test", "tests", "venv"}
_MOST_WRAPPERS = 5


@dataclass(frozen=True)
class Download:
    """A class, as an LMS or a plain folder gives it."""

    system: str  # the LMS, or nothing for a plain folder
    students: list[Student]
    left_out: list[str]  # the names of the entries that are nobody's work


@contextmanager
def open_download(path: Path, rubric: Rubric | None, out: Path) -> Iterator[Download]:
    """The class at `path`, whose students can be read until the block ends. `out` is never taken for a student."""
    with ExitStack() as stack:
        try:
            download = _Reader(stack, rubric, out.resolve()).read(path)
        except OSError as error:
            raise InputError(
                f"Cannot read {error.filename or path}: {error.strerror}. Check its permissions."
            ) from None
        yield download


@dataclass(frozen=True)
class _Reader:
    """Finds the students. The zips that it opens stay open until `stack` is closed."""

    stack: ExitStack
    rubric: Rubric | None
    out: Path

    def read(self, path: Path) -> Download:
        nodes = self._children(self.stack.enter_context(open_tree(path)))
        nodes = self._unwrapped(nodes) or nodes
        left_out: list[Node] = []
        layout = recognise(nodes)
        if not layout and self._is_one_submission(nodes):
            raise InputError(
                f"{path} looks like one student's work, not a class. Grade it with `evenhand grade`, "
                "or give the folder that holds a folder or an archive for each student."
            )
        named = layout.named(nodes) if layout else []
        students = list(layout.students(named)) if layout else []
        taken = {METADATA, *(node.name for node, _ in named)}
        for node in (entry for entry in nodes if entry.name not in taken):
            if self._is_stray(node) or (layout and recognise(self._inside_zip(node))):
                left_out.append(node)
            else:
                students.append(_unnamed(node))
        if not students:
            found = ", ".join(node.name for node in left_out[:5]) or "nothing"
            raise InputError(f"There are no submissions in {path}. Found: {found}.")
        students.sort(key=lambda student: (student.name.casefold(), student.id, student.origin))
        give_keys(students)
        return Download(layout.system if layout else "", students, [node.name for node in left_out])

    def _children(self, node: Node) -> list[Node]:
        return [child for child in node.children() if not self._is_out(child)]

    def _is_out(self, node: Node) -> bool:
        """Whether this is the run's own output folder, or the way to it, and holds no work."""
        if not isinstance(node, OnDisk) or not node.is_folder or not self.out.is_relative_to(node.path):
            return False
        return all(map(self._is_paperwork, self._children(node)))

    def _unwrapped(self, nodes: Sequence[Node], depth: int = _MOST_WRAPPERS) -> list[Node]:
        """The entries of a class that is wrapped in one folder or zip, with the strays beside it. Else nothing."""
        work = [node for node in nodes if not self._is_stray(node)]
        if len(work) != 1 or recognise(nodes) or not depth:
            return []
        inner = self._children(work[0]) if work[0].is_folder else self._inside_zip(work[0])
        if not recognise(inner) and (len(self._containers(inner)) < 2 or self._is_one_submission(inner)):
            inner = self._unwrapped(inner, depth - 1)
        return inner and [*inner, *(node for node in nodes if node is not work[0])]

    def _inside_zip(self, node: Node) -> list[Node]:
        if not isinstance(node, OnDisk) or not node.is_plain or node.is_folder or plain_suffix(node.name) != ".zip":
            return []
        try:
            return self.stack.enter_context(open_tree(node.path)).children()
        except InputError:
            return []  # it is read as a student's, and that says what is wrong

    def _is_one_submission(self, nodes: Sequence[Node]) -> bool:
        """Whether there are as many signs of one project as there are entries that could be students."""
        own = sum(self._is_source_root(node) if node.is_folder else self._is_declared(node) for node in nodes)
        return own >= max(1, len(self._containers(nodes)))

    def _containers(self, nodes: Sequence[Node]) -> list[Node]:
        """The folders and archives that may each be a student's, rather than a part of one project."""
        return [
            node
            for node in nodes
            if node.is_folder or plain_suffix(node.name) in ARCHIVE_SUFFIXES
            if not (self._is_paperwork(node) or self._is_source_root(node) or node.name.lower() in _PROJECT_FOLDERS)
        ]

    def _is_source_root(self, node: Node) -> bool:
        return node.name in ("src", self.rubric and self.rubric.package)

    def _is_declared(self, node: Node) -> bool:
        """Whether a file is named after one of the task's classes, rather than after a student."""
        stem = split_copy(node.name)[0].rpartition(".")[0]
        classes = self.rubric.classes if self.rubric else ()
        return plain_suffix(node.name) in SUFFIXES.values() and words(stem) in map(words, classes)

    def _is_paperwork(self, node: Node) -> bool:
        if isinstance(node, OnDisk) and is_output(node.path):
            return True
        return node.name.startswith(".") or (not node.is_folder and plain_suffix(node.name) in PAPERWORK)

    def _is_stray(self, node: Node) -> bool:
        return self._is_paperwork(node) or (not node.is_folder and self._is_declared(node))


def _unnamed(node: Node) -> Student:
    """A student who is known only by the name of a folder or a file."""
    if node.is_folder:
        return Student(node.name, [Part(node)], node.name)
    name, suffix = node.name.removesuffix(".txt"), plain_suffix(node.name)
    if suffix and name.lower().endswith(suffix):
        name = name[: -len(suffix)].removesuffix(".tar")
    return Student(name, [Part(node, node.name)], node.name)
