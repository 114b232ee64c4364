from evenhand.checks import criterion


@criterion("deque.remove")
def test_mixed(work):
    """A deque that has been emptied from either end works as before."""
    deque = work.LinkedDeque()
    for remove, order in ((deque.removeLast, [3, 2, 1]), (deque.removeFirst, [1, 2, 3])) * 2:
        deque.addLast(2)
        deque.addFirst(1)
        deque.addLast(3)
        assert [remove(), remove(), remove()] == order
        assert list(deque) == []
