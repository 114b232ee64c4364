"""Which entries of a download are whose."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from evenhand.classroom.downloads.gradescope import METADATA
from evenhand.classroom.downloads.layouts import recognise
from evenhand.classroom.downloads.student import Part, Student, give_keys
from evenhand.classroom.downloads.tree import Node, OnDisk, open_tree
from evenhand.errors import InputError
from evenhand.intake.archives import ARCHIVE_SUFFIXES
from evenhand.intake.names import plain_suffix, split_copy
from evenhand.languages import SUFFIXES
from evenhand.rubric.model import Rubric
from evenhand.rubric.names import words

_PAPERWORK = {".csv", ".tsv", ".xls", ".xlsx", ".ods", ".txt", ".md", ".html", ".json", ".yml", ".yaml", ".log"}
_PROJECT_FOLDERS = {"bin", "build", "dist", "doc", "docs", "lib", "meta-inf", "out", "target", "test", "tests", "venv"}
_MOST_WRAPPERS = 5


@dataclass(frozen=True)
class Download:
    system: str  # the LMS, or nothing for a plain folder
    students: list[Student]
    left_out: list[str]  # the names of the entries that are nobody's work


@contextmanager
def open_download(path: Path, rubric: Rubric, out: Path) -> Iterator[Download]:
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
    stack: ExitStack
    rubric: Rubric
    out: Path

    def read(self, path: Path) -> Download:
        nodes = self._children(self.stack.enter_context(open_tree(path)))
        left_out: list[Node] = []
        for _ in range(_MOST_WRAPPERS):
            if not (inner := self._unwrapped(nodes)):
                break
            left_out += filter(self._is_stray, nodes)
            nodes = inner
        layout = recognise(nodes)
        if not layout and self._is_one_submission(nodes):
            raise InputError(
                f"{path} looks like one student's work, not a class. Grade it with `evenhand grade`, "
                "or give the folder that holds a folder or an archive for each student."
            )
        named = layout.named(nodes) if layout else []
        students = list(layout.students(named)) if layout else []
        taken = {METADATA, *(node.name for node, _ in named)}
        for node in (each for each in nodes if each.name not in taken):
            if self._is_stray(node) or (layout and recognise(self._inside_zip(node))):
                left_out.append(node)
            else:
                students.append(_unnamed(node))
        if not students:
            found = ", ".join(node.name for node in left_out[:5]) or "nothing"
            raise InputError(f"There are no submissions in {path}. Found: {found}.")
        students.sort(key=lambda each: (each.name.casefold(), each.id, each.origin))
        give_keys(students)
        return Download(layout.system if layout else "", students, [node.name for node in left_out])

    def _children(self, node: Node) -> list[Node]:
        def is_out(child: Node) -> bool:
            return isinstance(child, OnDisk) and child.path == self.out and not self._holds_work(child)

        return [child for child in node.children() if not is_out(child)]

    def _holds_work(self, folder: Node) -> bool:
        return not all(map(self._is_paperwork, folder.children()))

    def _unwrapped(self, nodes: Sequence[Node]) -> list[Node]:
        """The class inside a lone folder or zip, if that is not just the only student."""
        work = [node for node in nodes if not self._is_stray(node)]
        if len(work) != 1 or recognise(nodes):
            return []
        inner = self._children(work[0]) if work[0].is_folder else self._inside_zip(work[0])
        containers = sum(map(_is_container, inner))
        is_class = recognise(inner) or (containers > 1 and not self._is_one_submission(inner))
        return inner if is_class else self._unwrapped(inner) if work[0].is_folder and containers == 1 else []

    def _inside_zip(self, node: Node) -> list[Node]:
        if not isinstance(node, OnDisk) or node.obstacle or node.is_folder or plain_suffix(node.name) != ".zip":
            return []
        try:
            return self.stack.enter_context(open_tree(node.path)).children()
        except InputError:
            return []  # it is read as a student's, and that says what is wrong

    def _is_one_submission(self, nodes: Sequence[Node]) -> bool:
        roots = ("src", self.rubric.package)
        own = [node for node in nodes if (node.name in roots if node.is_folder else self._is_declared(node))]
        others = [
            each for each in nodes if _is_container(each) and each.name.lower() not in {*_PROJECT_FOLDERS, *roots}
        ]
        return len(own) >= max(1, len(others))

    def _is_declared(self, node: Node) -> bool:
        """Whether a file is named after one of the task's classes, rather than after a student."""
        stem = split_copy(node.name)[0].rpartition(".")[0]
        return plain_suffix(node.name) in SUFFIXES.values() and words(stem) in map(words, self.rubric.classes)

    def _is_paperwork(self, node: Node) -> bool:
        return node.name.startswith(".") or (not node.is_folder and plain_suffix(node.name) in _PAPERWORK)

    def _is_stray(self, node: Node) -> bool:
        return self._is_paperwork(node) or (not node.is_folder and self._is_declared(node))


def _is_container(node: Node) -> bool:
    return not node.name.startswith(".") and (node.is_folder or plain_suffix(node.name) in ARCHIVE_SUFFIXES)


def _unnamed(node: Node) -> Student:
    """A student who is known only by the name of a folder or a file."""
    if node.is_folder:
        return Student(node.name, [Part(node)], node.name)
    name, suffix = node.name.removesuffix(".txt"), plain_suffix(node.name)
    if suffix and name.lower().endswith(suffix):
        name = name[: -len(suffix)].removesuffix(".tar")
    return Student(name, [Part(node, node.name)], node.name)
