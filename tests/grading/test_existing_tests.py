"""An instructor's own JUnit, pytest and unittest files, run unchanged."""

import pytest

from evenhand.authoring.bundles.students import student_files
from evenhand.errors import RubricError
from evenhand.rubric.course import Assignment
from grading.courses import JUNIT4, JUNIT5, grade, jars, rubric, write

TOP = "[limits]\ncpu_seconds = 1\n[classes.Pile]\n[classes.Empty]"
JUNIT = rubric("java", TOP, 'stock = [{ check = "junit", of = "PileTest" }]')
PYTEST_STOCK = 'stock = [{ check = "pytest", of = "pile_tests.py" }]'
PYTEST = rubric("python", TOP, PYTEST_STOCK)
PILE_JAVA = """public class Pile {
    static int made;
    int size;
    public Pile() { made++; }
    public void push(int n) { size += n == 3 ? 2 : 1; }
    public int size() { return size; }
    public int pop() { throw new IllegalStateException("empty"); }
    public void spin() { while (true) { } }
    public void quit() { System.exit(0); }
}"""
PILE_PYTHON = """import os
class Pile:
    made = 0
    def __init__(self):
        Pile.made += 1
        self.size = 0
    def push(self, n):
        self.size += 2 if n == 3 else 1
    def pop(self):
        raise IndexError("empty")
    def spin(self):
        while True: pass
    def quit(self):
        os._exit(0)
"""


def statuses(checks):
    return {name: check.status.value for name, check in checks.items()}


@pytest.mark.java
def test_each_junit4_test_fails_alone(tmp_path):
    tests = """import org.junit.*;
    import static org.junit.Assert.*;
    public class PileTest {
        Pile pile;
        @Before public void setUp() { pile = new Pile(); }
        @Test public void spins() { pile.spin(); }
        @Test public void quits() { pile.quit(); }
        @Test public void fresh() { assertEquals(1, Pile.made); }
        @Test public void wrong() { pile.push(3); assertEquals("size", 1, pile.size()); }
        @Test public void peeks() { pile.peek(); }
        @Test public void throwing() { pile.pop(); }
        @Test(expected = IllegalStateException.class) public void expects() { pile.pop(); }
        @Test(expected = Empty.class) public void expectsOwn() { pile.pop(); }
        @Test(timeout = 100) public void late() { pile.spin(); }
        @Ignore @Test public void off() { fail(); }
    }"""
    own_copy = "import org.junit.*; public class PileTest { @Test public void wrong() { } }"
    course = {"rubric.toml": JUNIT, "java/PileTest.java": tests, **jars(JUNIT4)}
    result, checks = grade(tmp_path, course, {"Pile.java": PILE_JAVA, "PileTest.java": own_copy})
    assert statuses(checks) == {
        "spins": "cpu_limit",
        "quits": "exited",
        "fresh": "passed",
        "wrong": "wrong_answer",
        "peeks": "compile_error",
        "throwing": "exception",
        "expects": "passed",
        "expectsOwn": "compile_error",
        "late": "wrong_answer",
    }
    assert checks["wrong"].message == "The test wrong failed: size expected:<1> but was:<2>"
    assert "`peek()`, which Pile does not have" in checks["peeks"].message
    assert "your class Empty" in checks["expectsOwn"].message
    assert (checks["throwing"].file, checks["throwing"].line) == ("Pile.java", 7)
    assert round(sum(check.max_score for check in result.checks), 2) == 10
    assert not result.problems


@pytest.mark.java
def test_junit5_has_cases_and_nested_classes(tmp_path):
    tests = """import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.*;
    import static org.junit.jupiter.api.Assertions.*;
    class PileTest {
        Pile pile;
        @BeforeEach void setUp() { pile = new Pile(); }
        @ParameterizedTest @CsvSource({"1,1", "2,1", "3,1", "4,1"})
        void pushes(int n, int size) { pile.push(n); assertEquals(size, pile.size()); }
        @Nested class WhenEmpty {
            @Test @DisplayName("Popping throws") void pops() { assertThrows(IllegalStateException.class, pile::pop); }
            @Test @Disabled("later") void off() { fail(); }
        }
    }"""
    course = {"rubric.toml": JUNIT, "java/PileTest.java": tests, **jars(JUNIT5)}
    _, checks = grade(tmp_path, course, {"Pile.java": PILE_JAVA.replace("public", "package mine;", 1)})
    assert {name: check.score for name, check in checks.items()} == {"pushes": 3.75, "pops": 5}
    assert "[3] 3, 1: expected: <1> but was: <2>" in checks["pushes"].message
    assert checks["pops"].title == "Popping throws"


@pytest.mark.java
@pytest.mark.parametrize("line", ["assertSame(new Pile().size());", "List<Pile> a;", 'int a = "";'])
def test_a_broken_junit_file_gives_no_score(tmp_path, line):
    tests = f"public class PileTest {{ @org.junit.Test public void one() {{ {line} }} }}"
    course = {"rubric.toml": JUNIT, "java/PileTest.java": tests, **jars(JUNIT4)}
    result, checks = grade(tmp_path, course, {"Pile.java": PILE_JAVA})
    assert result.score is None
    assert "PileTest.java, line 1" in checks["one"].message


@pytest.mark.java
def test_absent_junit_is_the_rubrics_error(tmp_path):
    tests = "public class PileTest { @org.junit.Test public void one() { } }"
    with pytest.raises(RubricError, match=r"Add junit\.jar, hamcrest-core\.jar"):
        grade(tmp_path, {"rubric.toml": JUNIT, "java/PileTest.java": tests}, {"Pile.java": PILE_JAVA})


def test_each_python_test_fails_alone(tmp_path):
    tests = """import unittest
from unittest import mock
import pytest
from pile import Pile, Empty
def test_spins(pile): pile.spin()
def test_quits(pile): pile.quit()
def test_fresh(pile): assert Pile.made == 1
def test_needs_more():
    with pytest.raises(Exception): Empty()
def test_expects_more(pile):
    with pytest.raises(Empty): pile.pop()
def test_throwing(pile): pile.pop()
@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_cases(pile, n):
    pile.push(n)
    assert pile.size == 1
@pytest.mark.skip
def test_off(): assert False
class Old(unittest.TestCase):
    def setUp(self): self.pile = Pile()
    def test_raises(self):
        with self.assertRaises(IndexError): self.pile.pop()
    def test_patched(self):
        with mock.patch("pile.Pile.pop", return_value=4): self.assertEqual(self.pile.pop(), 4)
    def test_parts(self):
        for n in (3, 1):
            with self.subTest(n=n): self.assertEqual(n, 1)
if __name__ == "__main__": unittest.main()
"""
    fixtures = "import pytest\nfrom pile import Pile\n@pytest.fixture\ndef pile(): return Pile()"
    work = {
        "pile.py": PILE_PYTHON,
        "pile_tests.py": "import pytest\ndef test_cases(): pass",
        "conftest.py": "raise SystemExit",
        "pytest.ini": "[pytest]\naddopts = --collect-only",
    }
    course = {"rubric.toml": PYTEST, "python/pile_tests.py": tests, "python/conftest.py": fixtures}
    _, checks = grade(tmp_path, course, work)
    assert statuses(checks) == {
        "test_spins": "cpu_limit",
        "test_quits": "exited",
        "test_fresh": "passed",
        "test_needs_more": "exception",
        "test_expects_more": "exception",
        "test_throwing": "exception",
        "test_cases": "wrong_answer",
        "test_raises": "passed",
        "test_patched": "passed",
        "test_parts": "wrong_answer",
    }
    assert checks["test_cases"].score == 0.75
    assert "[3]: assert 2 == 1" in checks["test_cases"].message
    assert (checks["test_throwing"].file, checks["test_throwing"].line) == ("pile.py", 10)


@pytest.mark.parametrize(
    "tests", ["import yaml_or_so\ndef test_a(): pass", "def test_a(): oops", "def test_a(b): pass"]
)
def test_a_broken_python_file_gives_no_score(tmp_path, tests):
    result, _ = grade(tmp_path, {"rubric.toml": PYTEST, "python/pile_tests.py": tests}, {"pile.py": PILE_PYTHON})
    assert result.score is None


@pytest.mark.linux
def test_hidden_tests_are_out_of_reach(tmp_path):
    secret = tmp_path / "course/rubric/a/hidden/python/more.py"
    course = {
        "rubric.toml": rubric("python", TOP, PYTEST_STOCK, 'stock = [{ check = "pytest", of = "more.py" }]'),
        "python/pile_tests.py": f"""import os, pytest
def test_cannot_read():
    assert not os.path.exists("more.py")
    with pytest.raises(OSError): open({str(secret)!r})""",
        "hidden/python/more.py": "from pile import Pile\ndef test_forty_two(): assert Pile().size == 42",
    }
    result, _ = grade(tmp_path, course, {"pile.py": PILE_PYTHON})
    assert [check.score for check in result.checks] == [10, 0]
    assert "forty" not in result.model_dump_json()
    files = student_files(Assignment(tmp_path / "course/rubric/a"))
    assert not any(
        b"more.py" in content or b"forty" in content for name, content in files.items() if "tests" not in name
    )
    write(tmp_path / "student/course", files)
    theirs, _ = grade(tmp_path / "student", {}, {"pile.py": PILE_PYTHON})
    assert (theirs.score, theirs.unchecked) == (10, 10)


@pytest.mark.java
def test_a_stray_import_of_junit_does_not_make_a_students_class_a_test(tmp_path):
    tests = "public class PileTest { @org.junit.Test public void makes() { new Pile(); } }"
    course = {"rubric.toml": JUNIT, "java/PileTest.java": tests, **jars(JUNIT4)}
    result, _ = grade(tmp_path, course, {"Pile.java": f"import static org.junit.Assert.*;\n{PILE_JAVA}"})
    assert result.score == 10


def test_a_test_to_which_the_student_gives_no_cases_earns_nothing(tmp_path):
    tests = "import pytest\nfrom pile import SIZES\n@pytest.mark.parametrize('n', SIZES)\ndef test_size(n): assert n"
    course = {"rubric.toml": PYTEST, "python/pile_tests.py": tests}
    result, _ = grade(tmp_path, course, {"pile.py": f"SIZES = []\n{PILE_PYTHON}"})
    assert result.score == 0
