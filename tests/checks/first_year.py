"""An assignment that needs everything in a first-year course, and a solution in each language."""

import re

from commands import write

CLASSES = """
[classes.ListTools]
members = [
    "public static double mean(double[] values)",
    "public static double half(double value)",
    "public static int[][] transposed(int[][] grid)",
    "public static void sort(int[] values)",
    "public static void dropShort(int least, List<String> words)",
    "public static void bump(Map<String, Integer> counts, String key)",
    "public static Map<String, Integer> counted(List<String> words)",
    "public static Set<String> keys(Map<String, Integer> counts)",
    "public static Set<Integer> shared(Set<Integer> first, Set<Integer> second)",
    "public static String kind(int value)",
    "public static String kind(double value)",
    "public static String kind(String value)",
    "public static String kind(int value, int other)",
    "public static int lines(String name)",
    "public static Shape unit()",
    "public static Shape largest(List<Shape> shapes)",
]

[classes.Shape]
kind = "interface"
members = ["double area()"]

[classes.Polygon]
abstract = true
implements = ["Shape"]
members = ["public abstract int sides()", "public String describe()"]

[classes.Square]
extends = "Polygon"
members = ["public Square()", "public Square(double side)"]

[classes.Circle]
implements = ["Shape"]
members = ["public Circle(double radius)", "public double radius()"]

[classes.Full]

[classes.Pile]
members = ["Pile(int room)", "void push(T item)", { is = "T pop()", changes = true }, "T at(int index)", "int size()"]

[classes.Greeter]
kind = "program"
"""

SUITE = """
import pytest
from pytest import approx

from evenhand.checks import after, criterion, raises, run

def test_mean(work):
    assert work.ListTools.mean([0.1, 0.2, 1]) == approx(1.3 / 3, abs=0.00005)

def test_decimal(work):
    assert work.ListTools.half(5) == approx(2.5)

def test_grid(work):
    assert work.ListTools.transposed([[1, 2], [3, 4]]) == [[1, 3], [2, 4]]

def test_array_in_place(work):
    values = [3, 1, 2]
    assert after(work.ListTools.sort, values) == [1, 2, 3]
    assert values == [3, 1, 2]

def test_list_in_place(work):
    assert after(work.ListTools.dropShort, 2, ["a", "bb", "ccc"]) == ["bb", "ccc"]

def test_map_in_place(work):
    assert after(work.ListTools.bump, {}, "a") == {"a": 1}

def test_map(work):
    assert work.ListTools.counted(["a", "a"]) == {"a": 2}
    assert work.ListTools.keys({"a": 1, "b": 2}) == {"a", "b"}

def test_set(work):
    assert work.ListTools.shared({1, 2}, {2, 3}) == {2}

def test_overloads(work):
    kind = work.ListTools.kind
    assert [kind("1"), kind(1, 2), kind(1)] == ["text", "pair", "whole"]
    assert work.Square().area() == 1
    assert kind(1.0) == "real"

def test_data(work):
    assert work.ListTools.lines("poem.txt") == 2

def test_nameless_class(work):
    assert work.ListTools.unit().area() == 1

def test_interface(work):
    largest = work.ListTools.largest([work.Square(1), work.Circle(2)])
    assert largest.radius() == 2
    assert isinstance(largest, work.Shape) and not isinstance(largest, work.Polygon)

def test_abstract(work):
    assert work.Square(2).describe() == "4 sides"

def test_generics(work):
    pile = work.Pile(3)
    pile.push("a")
    pile.push(work.Square(3))
    assert pile.pop().area() == 9
    pile.push(7)
    assert pile.at(0) == "a"

def test_nothing_thrown(work):
    with raises(work, "argument"):
        work.Pile(-1)

def test_another_thrown(work):
    with raises(work, "missing", "state"):
        work.Pile(1).pop()

def test_slip_thrown(work):
    with raises(work):
        work.Pile(1).at(4)

def test_message(work):
    with raises(work, work.Full, saying="FULL"):
        work.Pile(0).push(1)

def test_after_throwing(work):
    pile = work.Pile(1)
    pile.push(1)
    with raises(work, work.Full):
        pile.push(2)
    assert pile.size() == 1

def test_main(work):
    assert run(work.Greeter, "Hi", 2, typed="Ann\\n").lines == ["Name? Hi, Ann", "Hi, Ann"]

def test_main_dies(work):
    assert "No name" in run(work.Greeter, "Hi", 1, typed=" \\n").text
"""

# «right¦wrong» gives the right solution and one that fails every check.
JAVA = {
    "ListTools.java": """
import java.nio.file.*;
import java.util.*;

public class ListTools {
    public static double mean(double[] values) { return Arrays.stream(values).sum() / «values.length¦2.6»; }
    public static java.math.BigDecimal half(double value) { return new java.math.BigDecimal(value / «2¦4»); }
    public static int[][] transposed(int[][] g) { return «new int[][] {{g[0][0], g[1][0]}, {g[0][1], g[1][1]}}¦g»; }
    public static void sort(int[] values) { Arrays.sort(«values¦values.clone()»); }
    public static void dropShort(List<String> words, int least) { words.removeIf(w -> w.length() «<¦<=» least); }
    public static void bump(Map<String, Integer> counts, String key) { counts.merge(key, «1¦5», Integer::sum); }
    public static HashMap<String, Integer> counted(List<String> words) {
        HashMap<String, Integer> counts = new HashMap<>();
        words.forEach(word -> bump(counts, word));
        return counts;
    }
    public static Set<String> keys(Map<String, Integer> counts) { return counts.keySet(); }
    public static Set<Integer> shared(Set<Integer> first, Set<Integer> second) {
        first.«retainAll¦removeAll»(second);
        return first;
    }
    public static String kind(String value) { return "text"; }
    public static String kind(double value) { return «"real"¦"other"»; }
    public static String kind(int value) { return "whole"; }
    public static String kind(int value, int other) { return "pair"; }
    public static int lines(String name) throws java.io.IOException {
        return Files.readAllLines(Path.of(name)).size()«¦ + 1»;
    }
    public static Shape unit() { return () -> «1¦0.5»; }
    public static Shape largest(List<Shape> shapes) {
        return Collections.«max¦min»(shapes, Comparator.comparing(Shape::area));
    }
}
""",
    "Shape.java": """
public interface Shape { double area(); }

abstract class Polygon implements Shape {
    public abstract int sides();
    public String describe() { return sides() + «" sides"¦" edges"»; }
}

class Square extends Polygon {
    private final double side;
    public Square() { this(1); }
    public Square(double side) { this.side = side; }
    public double area() { return side * side; }
    public int sides() { return 4; }
    public String toString() { return "a square"; }
}

record Circle(double radius) implements Shape {
    public Circle { }
    public double area() { return Math.PI * radius * radius; }
}
""",
    "Pile.java": """
import java.util.*;

class Full extends Exception { Full(String message) { super(message); } }

public class Pile<T> {
    private final List<T> items = new ArrayList<>();
    private final int room;
    Pile(int room) {
        «if (room < 0) throw new NumberFormatException();¦»
        this.room = room;
    }
    void push(T item) throws Full {
        «if (items.size() == room) throw new Full("It is full.");¦»
        items.add(item);
        «¦if (items.size() > room) throw new Full("Oh no");»
    }
    T pop() {
        if (items.isEmpty()) throw new «IllegalStateException¦ArithmeticException»();
        return items.remove(items.size() - 1);
    }
    T at(int index) {
        «¦if (index > size()) throw new NullPointerException();»
        return items.get(index«¦ + 1»);
    }
    int size() { return items.size(); }
}
""",
    "Greeter.java": """
public class Greeter {
    public static void main(String[] args) {
        System.out.print("Name? ");
        String name = new java.util.Scanner(System.in).«nextLine¦next»();
        for (int i = «0¦1»; i < Integer.parseInt(args[1]); i++) {
            System.out.println(name.isBlank() ? "No name" : args[0] + ", " + name);
        }
    }
}
""",
}

PYTHON = {
    "list_tools.py": """
from decimal import Decimal

def mean(values):
    return sum(values) / «len(values)¦2.6»

def half(value):
    return Decimal(value) / «2¦4»

def transposed(grid):
    return «list(zip(*grid))¦grid»

def sort(values):
    «values.sort()¦sorted(values)»

def drop_short(words, least):
    words[:] = [word for word in words if len(word) «>=¦>» least]

def bump(counts, key):
    counts[key] = counts.get(key, 0) + «1¦5»

def counted(words):
    counts = {}
    for word in words:
        bump(counts, word)
    return counts

def keys(counts):
    return counts.keys()

def shared(first, second):
    return first «&¦-» second

def kind(value, other=None):
    return "pair" if other else {str: "text", int: "whole", float: «"real"¦"other"»}[type(value)]

def lines(name):
    with open(name) as file:
        return len(file.readlines())«¦ + 1»

def unit():
    class Unit:
        def area(self):
            return «1¦0.5»
    return Unit()

def largest(shapes):
    return «max¦min»(shapes, key=lambda shape: shape.area())
""",
    "shapes.py": """
from abc import ABC, abstractmethod

class Shape(ABC):
    @abstractmethod
    def area(self): ...

class Polygon(Shape):
    @abstractmethod
    def sides(self): ...

    def describe(self):
        return f"{self.sides()} «sides¦edges»"

class Square(Polygon):
    def __init__(self, side=1):
        self._side = side

    def area(self):
        return self._side**2

    def sides(self):
        return 4

    def __str__(self):
        return "a square"

class Circle:
    def __init__(self, radius):
        self._radius = radius

    def radius(self):
        return self._radius

    def area(self):
        return 3.14 * self._radius**2
""",
    "pile.py": """
class Full(Exception):
    pass

class Pile:
    def __init__(self, room):
        «if room < 0: raise ValueError(room)¦»
        self._items, self._room = [], room

    def push(self, item):
        «if len(self._items) == self._room: raise Full("It is full.")¦»
        self._items.append(item)
        «¦if len(self._items) > self._room: raise Full("Oh no")»

    def pop(self):
        «¦if not self._items: raise ZeroDivisionError()»
        return self._items.pop()

    def at(self, index):
        «¦if index > len(self): raise NotImplementedError»
        return self._items[index«¦ + 1»]

    def __len__(self):
        return len(self._items)
""",
    "greeter.py": """
import sys

name = input("Name? ").strip()«¦.split()[0]»
for _ in range(«0¦1», int(sys.argv[2])):
    print(f"{sys.argv[1]}, {name}" if name else "No name")
""",
}


def make_course(folder, suite, stock=(), hidden=None):
    """Each test is a criterion of one point."""
    names, secret = (re.findall(r"def test_(\w+)", text) for text in (suite, hidden or ""))
    criteria = [f'id = "{name}"\nhidden = {str(name in secret).lower()}' for name in names + secret]
    criteria += [f'id = "{name}"\nstock = [{{ check = "interface", of = "{name}" }}]' for name in stock]
    rubric = f'schema = 1\ntitle = "All"\npoints = {len(criteria)}\n{CLASSES}'
    rubric += f'[[section]]\nid = "all"\ntitle = "All"\npoints = {len(criteria)}\n'
    rubric += "".join(f'[[section.criterion]]\ntitle = "One"\npoints = 1\n{each}\n' for each in criteria)
    suites = {"test_all.py": suite} | ({"hidden/test_more.py": hidden} if hidden else {})
    heading = SUITE.partition("def ")[0]
    marked = {name: heading + re.sub(r"def test_(\w+)", r'@criterion("\1")\n\g<0>', t) for name, t in suites.items()}
    write(folder / "rubric/all", {"rubric.toml": rubric, "data/poem.txt": "one\ntwo\n", **marked})
    return folder


def solution(folder, language, side):
    sources = JAVA if language == "java" else PYTHON
    return write(folder, {name: re.sub("«(.*?)¦(.*?)»", rf"\{side}", text) for name, text in sources.items()})
