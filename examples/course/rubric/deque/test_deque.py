import pytest

from evenhand.checks import criterion, raises


@pytest.fixture
def fruit(work):
    deque = work.LinkedDeque()
    for name in ("fig", "banana", "cherry", "kiwi"):
        deque.addLast(name)
    return deque


def by_length(first, second):
    return len(first) - len(second)


@criterion("deque.add")
def test_add(work):
    """addFirst adds at the front, and addLast at the back."""
    deque = work.LinkedDeque()
    deque.addFirst(2)
    deque.addLast(3)
    deque.addFirst(1)
    assert list(deque) == [1, 2, 3]


@criterion("deque.add")
def test_size(work, fruit):
    """size counts the items."""
    assert fruit.size() == 4
    assert work.LinkedDeque().size() == 0


@criterion("deque.remove")
def test_remove(fruit):
    """removeFirst and removeLast each take an item out, and return it."""
    assert fruit.removeFirst() == "fig"
    assert fruit.removeLast() == "kiwi"
    assert list(fruit) == ["banana", "cherry"]
    assert fruit.size() == 2


@criterion("deque.remove")
def test_remove_from_empty(work):
    """Nothing can be removed from an empty deque."""
    with raises(work, "missing", saying="empty"):
        work.LinkedDeque().removeFirst()
    with raises(work, "missing", saying="empty"):
        work.LinkedDeque().removeLast()


@criterion("deque.iterator")
def test_steps(work, fruit):
    """The iterator gives each item from front to back, and then no more."""
    items = fruit.iterator()
    for name in ("fig", "banana", "cherry", "kiwi"):
        assert items.hasNext()
        assert items.next() == name
    assert not items.hasNext()
    with raises(work, "missing"):
        items.next()


@criterion("deque.iterator")
def test_two_iterators(fruit):
    """Two iterators each keep their own place."""
    ahead, behind = fruit.iterator(), fruit.iterator()
    ahead.next()
    assert ahead.next() == "banana"
    assert behind.next() == "fig"


@criterion("deque.largest")
def test_largest(work):
    """largest goes by the order that it is given."""
    deque = work.LinkedDeque()
    for number in (2, 1, 3):
        deque.addLast(number)
    assert deque.largest(lambda a, b: a - b) == 3
    assert deque.largest(lambda a, b: b - a) == 1


@criterion("deque.largest")
def test_tie(fruit):
    """Of equally large items, largest gives the one nearest the front."""
    assert fruit.largest(by_length) == "banana"


@criterion("deque.largest")
def test_largest_of_none(work):
    """An empty deque has no largest item."""
    with raises(work, "missing", saying="empty"):
        work.LinkedDeque().largest(by_length)
