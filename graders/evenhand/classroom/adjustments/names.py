"""Finds the student whom a line of adjustments means, and the name to write for one."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from evenhand.classroom.adjustments.decisions import EVERYONE
from evenhand.classroom.lms import Student
from evenhand.classroom.tables import plain_id
from evenhand.errors import InputError
from evenhand.reports.text import printable


class Names:
    """A class's students, by name, key and id."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._by_key = {student.key: student for student in students}
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._by_id: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            # A table that we wrote shows an invisible character as an escape.
            spellings = (student.name, printable(student.name), student.key, student.id)
            for name in {folded(text) for text in spellings if text}:
                self._by_name[name].append(student)
            for number in {plain_id(student.id), plain_id(printable(student.id))}:
                self._by_id[number].append(student)

    def cells(self, owner: str) -> tuple[str, str]:
        """The `student` and `id` that `owner` reads back."""
        if student := self._by_key.get(owner):
            try:
                if self.owner(printable(student.name).strip(), student.id) == owner:
                    return student.name, student.id
            except InputError:
                pass  # a namesake
            return owner, student.id
        return owner, ""

    def owner(self, name: str, number: str) -> str:
        """The key of the student with this name or id, or EVERYONE. Raises InputError unless there is just one."""
        if not name and not number:
            raise InputError("it names no student.")
        named = self._by_name.get(folded(name), [])
        if not number and not named and folded(name) in (EVERYONE, "everyone"):
            return EVERYONE
        found = self._by_id.get(plain_id(number), []) if number else named
        if not found and number:
            raise InputError(f"there is no student with the id '{number}' in this class.")
        if not found:
            known = [student.name for student in self._by_key.values()]
            raise InputError(f"there is no student '{name}' in this class.{guess(name, known)}")
        # A Moodle group's number may also be that of one of its members.
        if name and not named and found[0].group == found[0].name:
            raise InputError(f"'{number}' is the number of the group {found[0].name}. Adjust a group by its name.")
        # Beside an id, a name that matches nobody is ignored: a spreadsheet may have garbled its accents.
        if named and not (found := [student for student in found if student in named]):
            raise InputError(f"'{number}' is not the id of '{name}'. Mend one, or leave the other empty.")
        if len(found) > 1:
            keys = " or ".join(student.key for student in found)
            raise InputError(f"'{name or number}' could be {len(found)} students. Write {keys}.")
        return found[0].key


def folded(text: str) -> str:
    """Text to compare, whatever its case, its spacing and the encoding of its accents."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def guess(text: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean '{match}'?" for match in difflib.get_close_matches(text, known, n=1))
