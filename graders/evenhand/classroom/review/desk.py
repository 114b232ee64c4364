"""What lasts as long as the desk is open: the stored class, and the changes that can be undone."""

import secrets
from pathlib import Path

from evenhand.classroom.adjustments.decisions import Decisions
from evenhand.classroom.store.ledger import ConflictError
from evenhand.classroom.store.snapshot import Snapshot
from evenhand.classroom.store.stored_class import StoredClass
from evenhand.errors import InputError


class Desk:
    """Saves decisions, and keeps what each save replaced."""

    def __init__(self, out: Path) -> None:
        self.stored = StoredClass(out)
        self._changes: dict[str, tuple[Decisions, Decisions]] = {}  # before and after

    def save(self, seen: Snapshot, changed: Decisions) -> str:
        """Replace these owners' decisions, and give a name for `undo`."""
        saved, name = self.stored.save(seen, changed), secrets.token_hex(6)
        before = {owner: seen.decisions_of(owner) for owner in changed}
        self._changes[name] = before, {owner: saved.decisions_of(owner) for owner in changed}
        return name

    def undo(self, seen: Snapshot, name: str) -> list[str]:
        """Take a change back, and give the owners whom it concerned."""
        if name not in self._changes:
            raise InputError("There is nothing to undo.")
        before, after = self._changes[name]
        # A decision that an earlier undo put back may be in another row now.
        if any(sorted(seen.decisions_of(owner)) != sorted(decisions) for owner, decisions in after.items()):
            raise ConflictError("That has been changed again since, somewhere else.")
        self.stored.save(seen, before)
        return list(before)
