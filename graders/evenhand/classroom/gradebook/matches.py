"""Matches each submission to its rows in the gradebook: one for a student, and one for each member of a group."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from evenhand.classroom.gradebook.headings import Heading
from evenhand.classroom.gradebook.people import Directory, groups_called, name_words, spellings
from evenhand.classroom.gradebook.sheets import Export, Person
from evenhand.classroom.lms import Student, canvas
from evenhand.classroom.lms.layouts import BRIGHTSPACE, CANVAS, MOODLE
from evenhand.classroom.lms.times import parse_time

_PRIVATE_IDS = (CANVAS, MOODLE, BRIGHTSPACE)  # their downloads' numbers mean nothing to another system


class Match(NamedTuple):
    """Whose a submission is. With a doubt, the people are only those whose it might be."""

    people: Sequence[Person] = ()
    doubt: Heading | None = None
    caution: Heading | None = None  # the rows are filled, but the instructor should look
    is_group: bool = False


def match_all(export: Export, students: Sequence[Student]) -> list[Match]:
    matcher = _Matcher(export, students)
    return [matcher.match(student) for student in students]


def add_times(export: Export, students: Sequence[Student]) -> None:
    """Give each student the time of their submission, where only the gradebook has it. Mark Moodle's groups too."""
    for student, match in zip(students, match_all(export, students), strict=True):
        if match.is_group and student.system == MOODLE and export.sheet.has_groups:
            student.group = student.name
        times = sorted({person.submitted for person in match.people} - {""})
        if times and not match.doubt and student.system == MOODLE:
            text = " or ".join(times)  # members whose times differ make it unreadable
            new, stored = parse_time(text), student.submitted
            # A worksheet from before the work that --add brought has the time of the work that it replaced.
            if not (new and stored and new.replace(tzinfo=None) < stored.replace(tzinfo=None)):
                student.set_time(text)


class _Matcher:
    """Finds the rows of each submission, by the rules of the LMS that it came from."""

    def __init__(self, export: Export, students: Sequence[Student]) -> None:
        self._sheet, self._listed = export.sheet, export.groups.members
        self._directory = Directory(export.sheet.people)
        self._exported: dict[str, list[Person]] = defaultdict(list)  # the groups that the gradebook names
        for person in export.sheet.people:
            for group in set(person.groups):
                self._exported[group].append(person)
        strangers = [student for student in students if student.system == MOODLE and not self._is_participant(student)]
        self._has_groups = export.sheet.has_groups or any(
            not student.id or groups_called(student.name, self._exported) for student in strangers
        )
        self._are_all_strangers = len(strangers) == len(students) > 1  # one student may be renamed, but not all

    def match(self, student: Student) -> Match:
        if student.system == CANVAS and student.name == canvas.ANONYMOUS and not self._is_namesake(student):
            return Match(doubt=Heading.ANONYMOUS)
        if student.system == self._sheet.system == MOODLE:
            return self._in_moodle(student)
        if student.system == self._sheet.system == CANVAS:
            return self._in_canvas(student)
        if people := self._people(student):
            return self._with_partners(student, _one_of(people))
        if group := _group(student.name, self._listed) or _group(student.name, self._exported):
            return group
        has_names = any(person.name for person in self._sheet.people) or not self._sheet.people
        return Match(doubt=Heading.NO_ROW if has_names or student.system not in _PRIVATE_IDS else Heading.NO_NAMES)

    def _people(self, student: Student) -> list[Person]:
        """By the system's own id, else by any id or address, else by name."""
        directory = self._directory
        if student.system in _PRIVATE_IDS:
            return directory.named(student.name)
        if student.system == self._sheet.system:
            return directory.with_own_id(student.id)
        if student.id:
            by_id = directory.with_other_id(student.id) or directory.with_other_id(student.email)
        else:  # a folder may be named by an id, but a group may be named by a number too
            is_group = groups_called(student.name, self._listed)
            by_id = [] if is_group else directory.with_other_id(student.name) or directory.with_own_id(student.name)
        return by_id or directory.named(student.name)

    def _with_partners(self, student: Student, match: Match) -> Match:
        """One member's upload counts for the group in which the instructor's table puts them."""
        groups = [] if match.doubt or student.group else self._groups_of(match.people[0])
        if len(groups) > 1:
            return Match(match.people, caution=Heading.SEVERAL_GROUPS)
        return Match(self._listed[groups[0]], is_group=True) if groups else match

    def _groups_of(self, person: Person) -> list[str]:
        return [name for name, members in self._listed.items() if any(member is person for member in members)]

    def _is_namesake(self, student: Student | canvas.Split) -> bool:
        """Whether the row with this id has this name too."""
        return any(_is_squeezed(student.name, person.name) for person in self._directory.with_own_id(student.id))

    def _in_canvas(self, student: Student) -> Match:
        """A group's work comes under the group's name and the id of one member."""
        splits = [split for split in canvas.splits(student.origin) if self._directory.with_own_id(split.id)]
        for split in filter(self._is_namesake, splits):
            return self._with_partners(student, _one_of(self._directory.with_own_id(split.id)))
        for split in sorted(splits, key=lambda split: split.id != student.id):
            sender = self._directory.with_own_id(split.id)[0]
            if own := set(groups_called(split.name, self._listed)) & set(self._groups_of(sender)):
                return _group(split.name, {name: self._listed[name] for name in own}) or Match()
        if len(splits) > 1 and max(splits, key=lambda split: split.attachment or 2**64).id != student.id:
            return Match([self._directory.with_own_id(split.id)[0] for split in splits], Heading.UNCLEAR)
        match = _one_of(self._directory.with_own_id(student.id))
        if group := _group(student.name, self._listed):
            return Match([*group.people, *match.people], Heading.NOT_A_MEMBER) if match.people else group
        match = self._with_partners(student, match)
        if match.doubt or match.is_group or match.caution or self._is_namesake(student):
            return match
        return Match(match.people, caution=Heading.PERHAPS_A_GROUP)

    def _in_moodle(self, student: Student) -> Match:
        """A group's folder looks like a student's, but its number is no participant's."""
        numbered = self._directory.with_own_id(student.id)
        group = _group(student.name, self._exported) or _group(student.name, self._listed)
        if self._is_participant(student) and not (group and self._sheet.has_groups):
            return self._with_partners(student, _one_of(numbered))
        if group and not student.id:
            return Match(group.people, group.doubt, Heading.DEFAULT_GROUP, is_group=True)
        if group:
            return group
        if self._has_groups:
            return Match(doubt=Heading.NO_GROUP)
        name = numbered[0].name if numbered else ""
        is_renamed = _is_alike(student.name, name) and not self._are_all_strangers
        if not is_renamed and not _is_lost(name):
            return Match(doubt=Heading.OTHER_NAME)
        return self._with_partners(student, _one_of(numbered))

    def _is_participant(self, student: Student) -> bool:
        """Whether a folder is named for the row with its number. Before 4.1, a member's name followed the group's."""
        hidden = ("Participant", self._sheet.participant)
        for person in self._directory.with_own_id(student.id):
            for name in (person.name, *hidden, *(f"{word} {student.id}" for word in hidden)):
                forms = (name, *(f"{group} {name}" for group in person.groups if name))
                if any(spellings(student.name) & spellings(form) for form in forms):
                    return True
        return False


def _one_of(people: Sequence[Person]) -> Match:
    if not people:
        return Match(doubt=Heading.NO_ROW)
    return Match(people, Heading.UNCLEAR if len(people) > 1 else None)


def _group(name: str, groups: dict[str, list[Person]]) -> Match | None:
    found = groups_called(name, groups)
    people = [person for group in found for person in groups[group]]
    return Match(people, Heading.UNCLEAR if len(found) > 1 else None, is_group=True) if found else None


def _is_squeezed(short: str, name: str) -> bool:
    """Whether `short` is Canvas's form of a name: its letters in some order, perhaps less those with accents."""
    forms = (name, name.encode("ascii", "ignore").decode())
    return any(sorted("".join(name_words(short))) == sorted("".join(name_words(form))) for form in forms)


def _is_lost(name: str) -> bool:
    """Whether a name is missing, or a spreadsheet has garbled its letters."""
    return not name or bool(re.search("[?\ufffd]|[ÃÐÑ][^a-zA-Z ]", name))


def _is_alike(first: str, second: str) -> bool:
    """Whether two names may be those of one person, before and after a change."""
    words, others = name_words(first), name_words(second)
    return bool(set(words) & set(others)) or SequenceMatcher(a="".join(words), b="".join(others)).ratio() > 0.6
