"""How each LMS names the entries of its download."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple, TypeVar

from evenhand.classroom.lms import canvas
from evenhand.classroom.lms.student import Part, Student
from evenhand.classroom.lms.times import parse_time
from evenhand.intake import ARCHIVE_SUFFIXES, UnreadableError, decode_text, plain_suffix, split_archive_copy, split_copy
from evenhand.intake.tree import Node, read_start

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE = "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"
METADATA = "submission_metadata.yml"  # Gradescope's
PAPERWORK = {".csv", ".tsv", ".xls", ".xlsx", ".ods", ".txt", ".md", ".html", ".json", ".yml", ".yaml", ".log"}
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg", ".jpeg"}

Named = tuple[Node, re.Match[str]]  # an entry, and the parts of its name
Key = TypeVar("Key")


class Layout(NamedTuple):
    """One LMS's way of naming entries, and how to group them into students."""

    system: str
    pattern: re.Pattern[str]
    students: Callable[[Sequence[Named]], Iterator[Student]]

    def named(self, nodes: Iterable[Node]) -> list[Named]:
        return [(node, found) for node in nodes if (found := self.pattern.fullmatch(node.name))]


class Attempt(NamedTuple):
    """What a student handed in at one time."""

    when: str  # as the LMS wrote it
    parts: list[Part]


def _grouped(entries: Iterable[Named], key: Callable[[re.Match[str]], Key]) -> dict[Key, list[Named]]:
    groups = defaultdict(list)
    for node, found in entries:
        groups[key(found)].append((node, found))
    return groups


def _parts(entries: Iterable[Named]) -> list[Part]:
    return [Part(node, found["file"] or "") for node, found in entries]


def _canvas(entries: Sequence[Named]) -> Iterator[Student]:
    nodes = [node for node, _ in entries]
    uploads = defaultdict(list)
    for node, split in zip(nodes, canvas.likeliest_splits([node.name for node in nodes]), strict=True):
        uploads[split.name, split.id].append((split, Part(node, split.file)))
    for (name, number), own in uploads.items():
        parts = [part for _, part in sorted(own, key=lambda upload: upload[0].attachment)]
        latest = {_original_name(part.name): part for part in parts}
        kept = [part for part in parts if latest[_original_name(part.name)] is part]
        student = Student(name, kept, kept[-1].node.name, number, CANVAS, flattened=True, is_in_order=True)
        student.late = any(split.late for split, _ in own)
        for part in parts:
            if (later := latest[_original_name(part.name)]) is not part:
                said = student.doubts if plain_suffix(part.name) in ARCHIVE_SUFFIXES else student.remarks
                said.append(f"{part.name} was set aside for the later {later.name}.")
        yield student


def _original_name(name: str) -> str:
    """Canvas calls a repeated upload Card-1.java, or work-1.v2.zip."""
    return (split_archive_copy if plain_suffix(name) in ARCHIVE_SUFFIXES else split_copy)(name)[0]


def _moodle(entries: Sequence[Named]) -> Iterator[Student]:
    """Every folder has a number, except that of the default group."""
    for own in _grouped(entries, lambda found: found["id"] or found["name"]).values():
        node, found = min(own, key=lambda entry: entry[1]["kind"] != "file")
        number = found["id"] or ""
        student = Student(found["name"] or f"Participant {number}", _parts(own), node.name, number, MOODLE)
        student.flattened = not node.is_folder
        if not number:
            student.remarks.append("Moodle keeps one submission for all who are in no group.")
        yield student


def moodle_folder(student: Student) -> str:
    """The folder in which Moodle looks for this student's feedback files."""
    found = _MOODLE.fullmatch(student.origin)
    if not found:  # version 0.1.0 did not store the folder's name
        return f"{student.name}_{student.id}_assignsubmission_file_"
    return student.origin[: found.start("file")] if found["file"] else student.origin


def _blackboard(entries: Sequence[Named]) -> Iterator[Student]:
    people = _grouped(entries, lambda found: found["stem"])
    receipts = {stem: next(filter(None, map(_receipt, own)), None) for stem, own in people.items()}
    # A title and a username may both hold underscores. A receipt shows where the title ends; so does a shared prefix.
    titles = [stem[: -len(receipt[1])] for stem, receipt in receipts.items() if receipt]
    title = titles[0] if titles else _shared_words(people)
    for stem, own in people.items():
        username = stem.removeprefix(title) if stem.startswith(title) else stem.rpartition("_")[2]
        name, username = receipts[stem] or (username, username)
        student = Student(name, [], own[0][0].name, username, BLACKBOARD, flattened=True)
        attempts = sorted(_grouped(own, lambda found: found["when"]).items())
        uploads = [(when, [entry for entry in entries if entry[1]["file"]]) for when, entries in attempts]
        yield _with_latest(student, [Attempt(when, _parts(entries)) for when, entries in uploads])


def _shared_words(stems: Iterable[str]) -> str:
    columns = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    return "".join(f"{words[0]}_" for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _receipt(entry: Named) -> tuple[str, str] | None:
    """The name and the username at the top of one of Blackboard's receipts."""
    node, found = entry
    if found["file"]:
        return None
    try:
        start = decode_text(read_start(node, 2000))
    except UnreadableError:
        return None
    line = re.match(r"[^:\n]+: *(.*\S) *\((.+)\) *$", start, re.MULTILINE)
    return (line[1], line[2]) if line and found["stem"].endswith(f"_{line[2]}") else None


def _brightspace(entries: Sequence[Named]) -> Iterator[Student]:
    for (name, number), own in _grouped(entries, lambda found: (found["name"], found["id"])).items():
        student = Student(name, [], own[0][0].name, number, BRIGHTSPACE, flattened=True)
        attempts = _grouped(own, lambda found: found["when"])
        order = sorted(attempts, key=lambda when: ((parse_time(when) or datetime.min).replace(tzinfo=None), when))
        if len(order) > 1 and not all(map(parse_time, order)):
            student.doubts.append(f"The dates of the attempts could not be read. That of {order[-1]} was graded.")
        yield _with_latest(student, [Attempt(when, _parts(attempts[when])) for when in order])


def _with_latest(student: Student, attempts: Sequence[Attempt]) -> Student:
    """Give a student the last of their attempts. One that only adds a comment or a document replaces no code."""
    when, student.parts = attempts[-1]
    if len(attempts) > 1:
        with_code = [attempt for attempt in attempts if _may_hold_code(attempt)] or attempts
        when, student.parts = with_code[-1]
        if with_code[-1] is attempts[-1]:
            student.remarks.append(f"The latest of {len(attempts)} attempts was graded.")
        else:
            student.doubts.append(f"The latest attempt has no code, so that of {when} was graded.")
        earlier = {name for _, parts in attempts[: attempts.index(with_code[-1])] for name in _file_names(parts)}
        if lacking := sorted(earlier - _file_names(student.parts)):
            student.doubts.append(f"Only the latest attempt was graded. An earlier one has {', '.join(lacking[:5])}.")
    student.set_time(when)
    return student


def _may_hold_code(attempt: Attempt) -> bool:
    return any(plain_suffix(name) not in PAPERWORK | _DOCUMENTS for name in _file_names(attempt.parts))


def _file_names(parts: Iterable[Part]) -> set[str]:
    inside = (child.name for part in parts if not part.name and part.node.is_folder for child in part.node.children())
    return {split_copy(name)[0] for name in (*inside, *(part.name for part in parts)) if name}


def _gradescope(metadata: Node, entries: Sequence[Named]) -> Iterator[Student]:
    """Each member of a group is a student, with the group's work."""
    from evenhand.classroom.lms import gradescope  # YAML is slow to import

    submissions = gradescope.read_metadata(metadata)
    attempts: dict[gradescope.Submitter, list[Node]] = defaultdict(list)
    for node, _ in sorted(entries, key=lambda entry: (submissions[entry[0].name].created, int(entry[1]["id"]))):
        for submitter in submissions[node.name].submitters or [gradescope.Submitter(node.name)]:
            key = submitter if submitter.sid or submitter.email else submitter._replace(origin=node.name)
            attempts[key].append(node)
    for submitter, own in attempts.items():
        identity = submitter.sid or submitter.email
        folder = own[-1].name
        student = Student(submitter.name or identity, [], folder, identity, GRADESCOPE, submitter.email)
        student.group = folder if len(submissions[folder].submitters) > 1 else ""
        yield _with_latest(student, [Attempt(submissions[node.name].created, [Part(node)]) for node in own])
    present = {node.name for node, _ in entries}
    known = {submitter.sid or submitter.email for submitter in attempts}
    for folder, submission in submissions.items():
        for submitter in submission.submitters if folder not in present else ():
            if (identity := submitter.sid or submitter.email) not in known or not identity:
                yield Student(submitter.name or identity, [], folder, identity, GRADESCOPE, submitter.email)


_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<stem>.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>(?:(?! - ).)*\d{4}\b.*?)(?: - (?P<file>.+))?")
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    """The layout that explains most of a folder's entries, if any explains some."""
    if metadata := next((node for node in nodes if node.name == METADATA), None):
        return Layout(GRADESCOPE, _GRADESCOPE, lambda entries: _gradescope(metadata, entries))
    layouts = [
        Layout(MOODLE, _MOODLE, _moodle),
        Layout(BLACKBOARD, _BLACKBOARD, _blackboard),
        Layout(BRIGHTSPACE, _BRIGHTSPACE, _brightspace),
        Layout(CANVAS, canvas.ENTRY, _canvas),
    ]
    best = max(layouts, key=lambda layout: len(layout.named(nodes)))
    count = len(best.named(nodes))
    # Canvas's names are plain enough to occur by chance, as in ada_2026_03_draft.zip.
    least = sum(node.is_folder or plain_suffix(node.name) in ARCHIVE_SUFFIXES for node in nodes) / 2
    return best if count and (best.system != CANVAS or count >= least) else None
