"""What crosses between a check and the student's code."""

import pytest

import evenhand
from commands import write
from evenhand.result import Status
from rubrics import small_rubric


@pytest.fixture
def grade(tmp_path):
    """Grades `source`, as the module or class Tools, with one check."""

    def graded(members, source, *assertions, file="tools.py"):
        body = "".join(f"    {line}\n" for line in assertions)
        files = {
            "course/rubric/t/rubric.toml": small_rubric("T", f"[classes.Tools]\nmembers = {members!r}", ("a", "A", 1)),
            "course/rubric/t/test_t.py": "from evenhand.checks import criterion, fields\n"
            f'@criterion("a")\ndef test_a(work):\n    """It works."""\n{body}',
            "course/rubric/t/data/rates.txt": "3",
            f"work/{file}": source,
        }
        write(tmp_path, files)
        return evenhand.grade(tmp_path / "work", "t", course=tmp_path / "course")

    return graded


def test_a_tuple_stays_one_unless_a_list_is_declared(grade):
    result = grade(
        [
            "static String shown(Object a, List<int[]> b, List<Object> c, Set<List<Integer>> d)",
            "static Object loose()",
            "static List<List<Integer>> listed()",
        ],
        "def shown(a, b, c, d): return repr([a, b, c, d])\ndef loose(): return (1, (2,))\ndef listed(): return ((1,),)",
        "shown = work.Tools.shown({(1,): (2, [3])}, ((4,),), ((5,),), {(6,)})",
        "assert shown == '[{(1,): (2, [3])}, [[4]], [(5,)], {(6,)}]'",
        "value = work.Tools.loose()",
        "assert value == (1, (2,)) and [1, [2]] == value and value != [1, [3]] and value in {(1, (2,))}",
        "assert repr(work.Tools.listed()) == '[[1]]'",
    )
    assert result.score == 1, list(result.failures())


def test_a_huge_integer_is_compared_like_any_other(grade):
    members, source = ["static long power(int n)"], "def power(n): return 7 * 10**n"
    assert grade(members, source, "assert work.Tools.power(6000) == 7 * 10**6000").score == 1
    [(_, check)] = grade(members, source, "assert work.Tools.power(6000) == 70").failures()
    assert (check.status, check.actual) == (Status.WRONG_ANSWER, "a number of about 6,001 digits")


def test_a_constant_is_not_taken_for_a_method_or_a_field(grade):
    result = grade(
        ["static final int LIMIT", "Tools()", "int limit()"],
        "class Tools:\n    LIMIT = 9\n    STEP = 2\n    def __init__(self): self._step = 1\n"
        "    def limit(self): return 4",
        "tools = work.Tools()",
        "assert (work.Tools.LIMIT, tools.limit()) == (9, 4)",
        "assert (fields(tools)['step'], fields(tools)['STEP'], fields(tools)['limit']) == (1, 2, None)",
    )
    assert result.score == 1, list(result.failures())


@pytest.mark.linux
@pytest.mark.parametrize(
    ("line", "words", "is_thrown"),
    [
        ("__import__('subprocess').run(['absent'])", "start another program", True),
        ("__import__('os').system('')", "start another program", False),
        ("__import__('socket').socket()", "use the network", True),
        ("open('../../evenhand-test.txt', 'w')", "write to “../../evenhand-test.txt”", True),
        ("open('./Rates.TXT')", "the file is named “rates.txt”", True),
    ],
)
def test_a_refusal_is_owned_up_to(grade, line, words, is_thrown):
    result = grade(["static int one()"], f"def one():\n    {line}\n    return 0", "assert work.Tools.one() == 1")
    [caveat], [(_, check)] = result.caveats, result.failures()
    assert words in caveat.message
    assert (caveat.file, caveat.line) == ("tools.py", 2)
    assert (check.hint == caveat.message) is is_thrown


def test_what_is_allowed_or_simply_absent_is_no_caveat(grade):
    source = "def one():\n    open('log.txt', 'w').close()\n    open('absent.txt')"
    assert grade(["static int one()"], source, "assert work.Tools.one() == 1").caveats == []
