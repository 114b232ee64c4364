import pytest

from evenhand.errors import RubricError
from evenhand.result import Result, Status


def statuses(result):
    return [check.status for criterion in result.criteria for check in criterion.checks]


def test_right_work_earns_everything_and_survives_a_round_trip(grade_counter):
    result = grade_counter()
    assert (result.score, result.max_score) == (4, 4)
    assert Result.model_validate_json(result.to_json()) == result


def test_a_wrong_answer_shows_both_values_the_place_and_a_reproduction(grade_counter):
    [(_, check)] = grade_counter(solution=("+= amount", "+= amount + 1")).failures()
    assert (check.status, check.expected, check.actual) == (Status.WRONG_ANSWER, "2", "3")
    assert (check.title, check.file, check.line) == ("Amounts add up.", "counter.py", 5)
    assert check.reproduction.endswith("counter.add(2)\nprint(counter.total())  # expected 2, got 3")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("while True: pass", Status.CPU_LIMIT),
        ("raise SystemExit", Status.EXITED),
        ("__import__('os').abort()", Status.CRASHED),
        ("1 / 0", Status.EXCEPTION),
        ("self._total += ", Status.COMPILE_ERROR),
    ],
)
def test_a_failing_method_fails_its_own_check_alone(grade_counter, body, status):
    result = grade_counter(solution=("self._total += amount", body))
    assert (result.score, statuses(result)) == (1, [status, Status.PASSED])


def test_each_check_starts_from_fresh_state(grade_counter):
    shared = "    _total = 0\n\n    def add(self, amount):\n        Counter._total += amount"
    old = (
        "    def __init__(self):\n        self._total = 0\n\n    def add(self, amount):\n        self._total += amount"
    )
    assert grade_counter(solution=(old, shared)).score == 4


@pytest.mark.parametrize(
    "line", ["counter.ad(2)", "{}[2]", "__import__('pytest').skip()", "__import__('pytest').exit('')"]
)
def test_a_bug_in_a_check_is_never_a_score(grade_counter, line):
    result = grade_counter(suite=("counter.add(2)", line))
    assert (result.score, statuses(result)[0]) == (None, Status.GRADER_FAULT)


def test_a_bug_in_a_check_is_told_at_the_authors_line(grade_counter):
    [(_, check)] = grade_counter(suite=("counter.add(2)", "{}[2]")).failures()
    assert "rubric/counter/test_counter.py, line 8: KeyError" in check.message


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('@criterion("fresh")', '@criterion("new")', "names the criterion 'new', which is not in rubric.toml"),
        ('@criterion("fresh")', "", "test_fresh serves no criterion"),
        ("def test_fresh", "def fresh", "criterion 'fresh' has no check"),
        ('@criterion("fresh")', '@criterion("adds")', "has several checks. Give each its points"),
        ("import criterion", "import criterium", "test_counter.py, line 1: ImportError"),
    ],
)
def test_a_suite_that_does_not_fit_its_rubric_grades_nobody(grade_counter, old, new, told):
    with pytest.raises(RubricError) as refusal:
        grade_counter(suite=(old, new))
    assert told in str(refusal.value)


def test_a_manual_criterion_is_pending(grade_counter):
    result = grade_counter(
        rubric=("points = 1\n", "points = 1\nmanual = true\n"), suite=("def test_fresh", "def fresh")
    )
    assert (result.score, result.pending, result.criteria[1].score) == (3, 1, None)


def test_a_share_of_the_points_is_never_rounded_up(grade_counter):
    result = grade_counter(
        suite=("assert work.Counter().total() == 0", "__import__('evenhand.checks').checks.fail('', credit=0.999)")
    )
    assert result.score == 3.99


def test_the_users_pytest_settings_are_not_heard(grade_counter, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag\n")
    (tmp_path / "conftest.py").write_text("raise RuntimeError\n")
    assert grade_counter().score == 4


def test_an_edited_suite_is_read_again(grade_counter):
    assert grade_counter().score == 4
    assert grade_counter(suite=("== 2", "== 20")).score == 1


def test_any_text_reaches_the_student_as_it_is(grade_counter):
    result = grade_counter(
        rubric=('"int total()"', '"int total()", "String echo(String text)"'),
        suite=("counter.add(2)", 'counter.add(sum(counter.echo(text) == text for text in ("♠😀\\n", "\\ud800")))'),
        solution=("    def total", "    def echo(self, text):\n        return text\n\n    def total"),
    )
    assert result.score == 4


def test_a_check_may_change_the_fields_that_it_has_read(grade_counter):
    twice = "from evenhand.checks import fields\n" + 2 * "    assert fields(counter)['seen'].pop() == 2\n"
    result = grade_counter(
        suite=("counter.add(2)", f"{twice}    counter.add(2)"),
        solution=("self._total = 0", "self._total, self.seen = 0, [1, 2]"),
    )
    assert result.score == 4
