"""Anything in and anything out: one suite, in both languages."""

import subprocess
import sys

import pytest

from evenhand.result import Status
from proxy.courses import grade_checks

DECLARED = """
[classes.Rule]
kind = "interface"
members = ["boolean holds(int n)"]
[classes.Bag]
members = [
    "Bag(int size)", "int size()", "void add(int n)", "Iterator<Integer> iterator()", "int compareTo(Bag other)",
    "void each(Consumer<Bag> action)",
]
[classes.Main]
kind = "program"
[classes.Tools]
members = [
    "static int apply(Function<Integer, Integer> f, int n)",
    "static int guarded(Supplier<Integer> f)",
    "static List<T> sorted(List<T> items, Comparator<T> order)",
    "static int careless(Comparator<T> order)",
    "static boolean obeys(Rule rule)",
    "static LocalDate later(LocalDate day)",
    "static LocalDateTime wait(LocalDateTime moment, Duration span)",
    "static byte[] same(byte[] data)",
    "static BigDecimal triple(BigDecimal n)",
    "static BigInteger square(BigInteger n)",
    "static int minus(int first, int secondNumber)",
    "static String line(Scanner in)",
    "static String text(Path file)",
    "static Iterator<Integer> naturals()",
    "static Function<Integer, Integer> adder(int n)",
    "static Comparator<String> byLength()",
    "static Optional<Integer> first(List<Integer> items)",
    "static void greet()",
    "static void slip()",
    "static int sum(int... numbers)",
]
"""
PYTHON = {
    "rule.py": "class Rule:\n    def holds(self, n): ...",
    "bag.py": """
        class Bag:
            def __init__(self, size): self._size = size
            def __len__(self): return self._size
            def add(self, n): self._size += n
            def __iter__(self): return iter(range(self._size))
            def __lt__(self, other): return self._size < other._size
            def each(self, action): action(self)
    """,
    "main.py": "import sys\nif __name__ == '__main__':\n    print('bad', file=sys.stderr)\n    sys.exit(2)",
    "tools.py": """
        import datetime, functools, itertools
        def apply(f, n): return f(n)
        def guarded(f):
            try: return f()
            except ValueError: return -1
        def sorted(items, order):
            items.sort(key=functools.cmp_to_key(order))
            return items
        def careless(order): return order(None, None)
        def obeys(rule): return rule.holds(3)
        def later(day): return day + datetime.timedelta(1)
        def wait(moment, span): return moment + span
        def same(data): return data
        def triple(n): return n * 3
        def square(n): return n * n
        def minus(first, *, second_number): return first - second_number
        def line(source): return source.readline().strip()
        def text(file): return file.read_text()
        def naturals(): yield from itertools.count()
        def adder(n): return lambda m: n + m
        def by_length(): return lambda a, b: len(a) - len(b)
        def first(items): return items[0] if items else None
        def greet(): print("Hi", input())
        def slip(): len(None)
        def sum(*numbers): return functools.reduce(int.__add__, numbers)
    """,
}
JAVA = {
    "Rule.java": "interface Rule { boolean holds(int n); default boolean three() { return holds(3); } }",
    "Bag.java": """
        import java.util.*;
        public class Bag implements Iterable<Integer>, Comparable<Bag> {
            private int size;
            public Bag(int size) { this.size = size; }
            public int size() { return size; }
            public void add(int n) { size += n; }
            public Iterator<Integer> iterator() { return new Walk(); }
            public int compareTo(Bag other) { return size - other.size; }
            public void each(java.util.function.Consumer<Bag> action) { action.accept(this); }
            private class Walk implements Iterator<Integer> {
                int at;
                public boolean hasNext() { return at < size; }
                public Integer next() { return at++; }
            }
        }
    """,
    "Main.java": 'class Main { public static void main(String[] a) { System.err.println("bad"); System.exit(2); } }',
    "Tools.java": """
        import java.math.*; import java.nio.file.*; import java.time.*; import java.util.*; import java.util.function.*;
        public class Tools {
            static int apply(Function<Integer, Integer> f, int n) { return f.apply(n); }
            static int guarded(Supplier<Integer> f) {
                try { return f.get(); } catch (IllegalArgumentException refused) { return -1; }
            }
            static <T> List<T> sorted(List<T> items, Comparator<T> order) {
                items.sort(order.reversed().reversed());
                return items;
            }
            static <T> int careless(Comparator<T> order) { return order.compare(null, null); }
            static boolean obeys(Rule rule) { return rule.three(); }
            static LocalDate later(LocalDate day) { return day.plusDays(1); }
            static LocalDateTime wait(LocalDateTime moment, Duration span) { return moment.plus(span); }
            static byte[] same(byte[] data) { return data; }
            static BigDecimal triple(BigDecimal n) { return n.multiply(BigDecimal.valueOf(3)); }
            static BigInteger square(BigInteger n) { return n.multiply(n); }
            static int minus(int first, int secondNumber) { return first - secondNumber; }
            static String line(Scanner in) { return in.nextLine(); }
            static String text(Path file) throws Exception { return Files.readString(file); }
            static Iterator<Integer> naturals() { return java.util.stream.Stream.iterate(0, n -> n + 1).iterator(); }
            static Function<Integer, Integer> adder(int n) { return m -> n + m; }
            static Comparator<String> byLength() { return Comparator.comparing(String::length); }
            static Optional<Integer> first(List<Integer> items) { return items.stream().findFirst(); }
            static void greet() { System.out.println("Hi " + new Scanner(System.in).nextLine()); }
            static void slip() { String none = null; none.length(); }
            static int sum(int... numbers) { return Arrays.stream(numbers).sum(); }
        }
    """,
}
RIGHT = {
    "function": "assert work.Tools.apply(lambda n: n + 1, 1) == 2",
    "comparator": "assert work.Tools.sorted([1.5, 3.0, 1.25], lambda a, b: b - a) == [3.0, 1.5, 1.25]",
    "own_interface": "assert work.Tools.obeys(lambda n: n == 3)",
    "proxy_in_callback": "bag = work.Bag(1)\nbag.each(lambda same: same.add(same.size()))\nassert bag.size() == 2",
    "callback_raises": """
        def refuse(*_): raise ValueError("no")
        assert work.Tools.guarded(refuse) == work.Tools.guarded(lambda: int("x")) == -1
        with raises(work, "argument", saying="no"):
            work.Tools.apply(refuse, 1)
    """,
    "thrown_through": """
        with raises(work, "NullPointerException", TypeError):
            work.Tools.apply(lambda n: work.Tools.slip(), 1)
    """,
    "dates": """
        assert work.Tools.later(date(2020, 2, 28)) == date(2020, 2, 29)
        assert work.Tools.wait(datetime(2020, 1, 1), timedelta(hours=1.5)) == datetime(2020, 1, 1, 1, 30)
    """,
    "bytes": "assert work.Tools.same(b'a\\xff') == b'a\\xff'\nassert work.Tools.same([1]) == [1]",
    "numbers": """
        assert work.Tools.triple(Decimal("0.1")) == Decimal("0.3")
        assert work.Tools.triple(0.1) == 0.3 and work.Tools.triple(1) == pytest.approx(3.0000001)
        assert [work.Tools.square(n) for n in (2, 10**30, 10**5000)] == [4, 10**60, 10**10000]
    """,
    "keywords": "assert work.Tools.minus(secondNumber=1, first=5) == work.Tools.minus(5, second_number=1) == 4",
    "readers": """
        source = io.StringIO("a\\nb\\n")
        lines = [work.Tools.line(given) for given in (source, source, "c", Path("numbers.txt"))]
        assert lines == ["a", "b", "c", "3 4"]
        assert work.Tools.text(Path("numbers.txt")) == work.Tools.text("numbers.txt") == "3 4\\n"
    """,
    "endless": """
        numbers = work.Tools.naturals()
        assert numbers.hasNext() and numbers.hasNext() and (numbers.next(), next(numbers)) == (0, 1)
        assert list(itertools.islice(numbers, 2)) == [2, 3]
    """,
    "loops": """
        bag = work.Bag(2)
        assert list(bag) == [n for n in bag] == list(bag.iterator()) == [0, 1] and len(bag) == 2 and 1 in bag
        walk = iter(work.Bag(1))
        assert walk.hasNext() and (next(walk), next(walk, None)) == (0, None) and work.Bag(0)
        with raises(work, "missing"):
            next(walk)
    """,
    "returned_functions": """
        assert work.Tools.adder(1)(2) == work.Tools.adder(1).apply(2) == work.Tools.apply(work.Tools.adder(1), 2) == 3
        assert work.Tools.byLength().compare("a", "bb") < 0 < work.Tools.byLength()("bb", "a")
    """,
    "optional": "assert work.Tools.first([7]).get() == 7 and not work.Tools.first([]).isPresent()",
    "order": "assert work.Bag(1) < work.Bag(2) >= work.Bag(2) and work.Bag(1).compareTo(work.Bag(2)) < 0",
    "typed": "assert printed(work.Tools.greet, typed='Ada\\n') == 'Hi Ada'",
    "ending": "ended = run(work.Main)\nassert (ended.exit_status, ended.stderr) == (2, 'bad\\n')",
    "million": "bag = work.Bag(0)\nrepeat(1_000_000, bag.add, 1)\nassert bag.size() == 1_000_000",
    "varying": "assert work.Tools.sum(1, 2, 3) == work.Tools.sum([2, 4]) == work.Tools.sum(6) == 6",
}
# Each with what its reproduction prints.
WRONG = {
    "wrong_date": ("assert work.Tools.later(date(2020, 1, 1)) == date(2020, 1, 1)", "2020-01-02"),
    "wrong_decimal": ("assert work.Tools.triple(Decimal('0.1')) == 1", "0.3"),
    "wrong_keyword": ("assert work.Tools.minus(5, secondNumber=1) == 1", "4"),
    "wrong_line": ("s = io.StringIO('a\\nb')\nwork.Tools.line(s)\nassert [work.Tools.line(s)] == ['c']", "b"),
    "wrong_step": ("n = work.Tools.naturals()\nn.hasNext(), next(n)\nassert n.next() == 5", "1"),
    "wrong_walk": ("n = iter(work.Bag(3))\nnext(n)\nassert next(n) == 5", "1"),
    "wrong_loop": ("assert [n for n in work.Bag(2)] == [1]", "[0, 1]"),
    "wrong_call": ("assert work.Tools.adder(1)(2) == 4", "3"),
    "wrong_greeting": ("assert printed(work.Tools.greet, typed='Bo') == 'Hi'", "Hi Bo"),
}
OTHERS = {
    "wrong_callback": "assert work.Tools.apply(lambda n: n * 2, 4) == 9",
    "wrong_closure": "k = 2\nassert work.Tools.apply(lambda n: n * k, 4) == 9",
    "bug": "work.Tools.apply(lambda n: n // 0, 1)",
    "swallowed_bug": "assert work.Tools.guarded(lambda: int('x')) == 5",
    "bad_result": "work.Tools.apply(lambda n: 'x', 1)",
    "misuse": "work.Tools.careless(lambda a, b: a - b)",
    "too_few": "walk = iter(work.Bag(1))\nlist(next(walk) for _ in range(2))",
    "unnamed": "with raises(work, 'RuntimeException', 'Exception'):\n    work.Tools.slip()",
    "status": "assert run(work.Main).exit_status == 1",
}


@pytest.fixture(scope="module", params=["python", pytest.param("java", marks=pytest.mark.java)])
def graded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    checks = RIGHT | OTHERS | {name: body for name, (body, _) in WRONG.items()}
    return request.param, folder, grade_checks(folder, DECLARED, PYTHON if request.param == "python" else JAVA, checks)


def test_right_answers_pass(graded):
    checks = graded[2]
    assert {name: checks[name].message for name in RIGHT if not checks[name].passed} == {}


def test_reproductions_run_and_show_the_wrong_answer(graded):
    language, folder, checks = graded
    scripts = {name: checks[name].reproduction for name in WRONG}
    assert all(scripts.values()), {name: checks[name].message for name in WRONG if not scripts[name]}
    if language == "python":
        command = [sys.executable, "-c", "\n".join(scripts.values())]
    else:
        blocks = "".join(f"{{\n{script}\n}}\n" for script in scripts.values())
        (folder / "work/All.java").write_text(f"class All {{ public static void main(String[] args) {{\n{blocks}}} }}")
        subprocess.run(["javac", "-d", folder, *(folder / "work").glob("*.java")], check=True)
        command = ["java", "-cp", folder, "All"]
    printed = subprocess.run(command, cwd=folder / "work", text=True, stdout=subprocess.PIPE, check=True).stdout
    assert printed.splitlines() == [shown for _, shown in WRONG.values()]


def test_a_function_is_written_down_or_its_absence_is_explained(graded):
    language, _, checks = graded
    assert ("apply(lambda n: n * 2, 4)" in checks["wrong_callback"].reproduction) is (language == "python")
    assert "no program to run" in checks["wrong_closure"].reproduction
    assert "for (4) it gave 8" in checks["wrong_closure"].reproduction


@pytest.mark.parametrize("name", ["bug", "swallowed_bug", "bad_result"])
def test_a_bug_in_a_function_is_the_authors(graded, name):
    assert graded[2][name].status is Status.GRADER_FAULT


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("misuse", "careless called the check's function with (None, None)"),
        ("too_few", "had no more items"),
        ("unnamed", "slip threw"),
        ("status", "ended with the wrong exit status"),
    ],
)
def test_a_students_mistake_is_named(graded, name, words):
    assert graded[2][name].status is not Status.GRADER_FAULT
    assert words in graded[2][name].message


def test_pythons_operators_and_numpy_values(tmp_path):
    declared = """
        libraries = ["numpy"]
        [classes.Row]
        members = [
            "Row(List<Integer> items)", "Row __add__(Row other)", "int __getitem__(int index)",
            "Object doubled(Object a)",
        ]
    """
    source = """
        import numpy
        class Row:
            def __init__(self, items): self.items = items
            def __add__(self, other): return Row(self.items + other.items)
            def __rmul__(self, times): return Row(self.items * times)
            def __getitem__(self, index): return self.items[index]
            def __setitem__(self, index, item): self.items[index] = item
            def __iter__(self): return iter(self.items[:])
            def __contains__(self, item): return item == "anything"
            def __len__(self): raise NotImplementedError
            def __repr__(self): return f"Row({self.items})"
            def doubled(self, a): return a * 2, a.sum()
    """
    checks = {
        "right": """
            row = 2 * (work.Row([1]) + work.Row([2]))
            row[0] = 5
            assert (repr(row), row[-1], "anything" in row, list(row)) == ("Row([5, 2, 1, 2])", 2, True, [5, 2, 1, 2])
            assert row != work.Row([5, 2, 1, 2])
            import numpy
            assert row.doubled(numpy.array([[1, 2]])) == ([[2, 4]], 3)
        """,
        "older": "row = work.Row([1])\nwalk = iter(row)\nrow[0] = 2\nassert next(walk) == 1",
        "wrong": "assert (work.Row([1]) + work.Row([2]))[1] == 3",
        "unsupported": "work.Row([1]) - 1",
    }
    graded = grade_checks(tmp_path, declared, {"row.py": source}, checks)
    assert graded["right"].passed, graded["right"]
    assert graded["older"].passed, graded["older"]
    assert graded["wrong"].reproduction.endswith("row3 = row + row2\nprint(row3[1])  # expected 3, got 2")
    assert graded["unsupported"].status is Status.EXCEPTION
