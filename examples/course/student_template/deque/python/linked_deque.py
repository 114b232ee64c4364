"""A double-ended queue. TASK.md says what to write."""


class LinkedDeque:
    """A row of items that grows and shrinks at both ends."""

    def __init__(self):
        raise NotImplementedError("Write LinkedDeque.__init__")

    def __len__(self):
        raise NotImplementedError("Write LinkedDeque.__len__")

    def add_last(self, item):
        raise NotImplementedError("Write LinkedDeque.add_last")
