"""Calls that are sent together end as they would one by one."""

import pytest

from evenhand.result import Status
from proxy.courses import grade_checks

MEMBERS = ["square", "throwing", "spinning", "leaving", "talking", "slow", "count", "wrongThenSpinning"]
DECLARED = f"""
[limits]
cpu_seconds = 0.3
wall_seconds = 0.3
[classes.Tools]
members = {[*(f"static int {name}(int n)" for name in MEMBERS), "static byte[] signed()"]}
"""
PYTHON = """
import os, time
total = 0
def square(n): return -1 if n == 70 else n * n
def throwing(n): return count(1) // (n - 3)
def spinning(n):
    while n == 3: pass
    return n
def leaving(n): return os._exit(1) if n == 3 else n
def talking(n): print("said", n); return n
def slow(n): time.sleep(0.1); return n
def count(n):
    global total
    total += n
    return total
def wrong_then_spinning(n):
    while n == 2: pass
    return 0
def signed(): return b"a\\xff"
"""
JAVA = """
class Tools {
    static int total;
    static int square(int n) { return n == 70 ? -1 : n * n; }
    static int throwing(int n) { return count(1) / (n - 3); }
    static int spinning(int n) { while (n == 3) { } return n; }
    static int leaving(int n) { if (n == 3) Runtime.getRuntime().halt(1); return n; }
    static int talking(int n) { System.out.println("said " + n); return n; }
    static int slow(int n) throws Exception { Thread.sleep(100); return n; }
    static int count(int n) { return total += n; }
    static int wrongThenSpinning(int n) { while (n == 2) { } return 0; }
    static byte[] signed() { return new byte[] {97, -1}; }
}
"""
CHECKS = {
    "each_once": "assert [total for _, total in answers(work.Tools.count, [1] * 200)] == list(range(1, 201))",
    "wrong": "for n, answer in answers(work.Tools.square, range(100)): assert answer == n * n",
    "wrong_among_other_calls": """
        for n, answer in answers(work.Tools.square, range(68, 73)):
            assert answer == n * n
            work.Tools.count(1)
    """,
    "caught": """
        seen = []
        with raises(work, "arithmetic"):
            for n, _ in answers(work.Tools.throwing, range(9)): seen.append(n)
        assert (seen, work.Tools.count(0)) == ([0, 1, 2], 4)
    """,
    "caught_among_other_calls": """
        seen = []
        with raises(work, "arithmetic"):
            for n, _ in answers(work.Tools.throwing, range(9)): seen.append(work.Tools.count(0))
        assert seen == [4, 4, 4]
    """,
    "left_early": "next(answers(work.Tools.count, [1] * 100))\nassert work.Tools.count(0) == 100",
    "printing": "for n, _ in answers(work.Tools.talking, range(9)): assert n != 4",
    "own_time": "assert len(list(answers(work.Tools.slow, range(5)))) == 5",
    "unread_hang": "for n, answer in answers(work.Tools.wrongThenSpinning, range(4)): assert answer == n",
    "after_unread_hang": "assert work.Tools.wrongThenSpinning(0) == 0",
    "exit": "list(answers(work.Tools.leaving, range(9)))",
    "hang": "list(answers(work.Tools.spinning, range(9)))",
    "signed": "data = work.Tools.signed()\nassert (data[1], data + [0]) == (-1, [97, -1, 0]) and data == b'a\\xff'",
}
FAILURES = {
    "wrong": (Status.WRONG_ANSWER, "square(70)"),
    "wrong_among_other_calls": (Status.WRONG_ANSWER, "square(70)"),
    "printing": (Status.WRONG_ANSWER, "talking(4)"),
    "unread_hang": (Status.WRONG_ANSWER, "pinning(1)"),
    "exit": (Status.EXITED, "leaving(3)"),
    "hang": (Status.CPU_LIMIT, "spinning(3)"),
}


@pytest.mark.parametrize("sources", [{"tools.py": PYTHON}, pytest.param({"Tools.java": JAVA}, marks=pytest.mark.java)])
def test_a_failure_points_at_its_own_call(tmp_path, sources):
    graded = grade_checks(tmp_path, DECLARED, sources, CHECKS)
    failed = {name: check.status for name, check in graded.items() if check.status is not Status.PASSED}
    assert failed == {name: status for name, (status, _) in FAILURES.items()}
    for name, (_, call) in FAILURES.items():
        assert call in [line for line in graded[name].reproduction.splitlines() if "(" in line][-1], name
    assert graded["printing"].printed.strip() == "said 4"
