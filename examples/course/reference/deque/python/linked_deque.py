"""A double-ended queue."""


class _Node:
    def __init__(self, item=None):
        self.item = item
        self.before = self
        self.after = self


class LinkedDeque:
    """Its nodes form a ring, which an anchor with no item closes."""

    def __init__(self):
        self._anchor = _Node()
        self._size = 0

    def __len__(self):
        return self._size

    def add_first(self, item):
        self._insert_after(self._anchor, item)

    def add_last(self, item):
        self._insert_after(self._anchor.before, item)

    def remove_first(self):
        return self._unlink(self._anchor.after)

    def remove_last(self):
        return self._unlink(self._anchor.before)

    def __iter__(self):
        node = self._anchor.after
        while node is not self._anchor:
            yield node.item
            node = node.after

    def largest(self, order):
        self._require_items()
        best = self._anchor.after.item
        for item in self:
            if order(item, best) > 0:
                best = item
        return best

    def _insert_after(self, before, item):
        node = _Node(item)
        node.before = before
        node.after = before.after
        node.after.before = node
        before.after = node
        self._size += 1

    def _unlink(self, node):
        self._require_items()
        node.before.after = node.after
        node.after.before = node.before
        self._size -= 1
        return node.item

    def _require_items(self):
        if self._size == 0:
            raise IndexError("empty deque")
