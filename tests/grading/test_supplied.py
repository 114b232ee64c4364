"""The course's own classes and libraries, beside a submission."""

import pytest

from evenhand.errors import GraderError
from grading.courses import grade, jars, rubric

DECLARED = """[classes.Scale]
members = ["static int weigh(Object thing)"]
[classes.Brick]
members = ["Brick()"]
[classes.Demo]
kind = "program"
"""
CHECKS = """from evenhand.checks import criterion, run
@criterion("c0")
def test_stub(work): assert work.Scale.weigh(work.Brick()) == 3
@criterion("c1")
def test_driver(work): assert run(work.Demo).lines == ["3"]
"""
SUPPLIED = {
    "java/Brick.java": 'public class Brick { public String toString() { return "abc"; } }',
    "java/Demo.java": "public class Demo { public static void main(String[] a) { System.out.println(Scale.tare()); } }",
    "python/brick.py": "class Brick:\n    def __str__(self): return 'abc'",
    "python/demo.py": "from scale import tare\nprint(tare())",
}
SCALES = {
    "java": ("Scale.java", 'class Scale { static int weigh(Object o) { return (o + "").length(); } %s }'),
    "python": ("scale.py", "def weigh(thing): return len(str(thing))\n%s"),
}
TARES = {"java": "static int tare() { return 3; }", "python": "def tare(): return 3"}


@pytest.mark.parametrize("language", [pytest.param("java", marks=pytest.mark.java), "python"])
def test_supplied_classes_run_and_fail_only_their_users(tmp_path, language):
    course = {"rubric.toml": rubric(language, DECLARED, "", "", 'stock = [{ check = "classes" }]'), "test_a.py": CHECKS}
    name, source = SCALES[language]
    result, _ = grade(tmp_path, course | SUPPLIED, {name: source % TARES[language]})
    assert (result.score, [drawn.name for drawn in result.classes]) == (30, ["Scale"])
    result, checks = grade(tmp_path, {}, {name: source % ""})
    assert (result.score, result.problems) == (20, [])
    assert "tare" in checks["driver"].message
    assert not any(name in item.message for item in result.todo for name in ("Brick", "Write Demo"))


def one_function(language, top):
    return {
        "rubric.toml": rubric(language, f'{top}\n[classes.Tool]\nmembers = ["static String use()"]', ""),
        "test_a.py": 'from evenhand.checks import criterion\n@criterion("c0")\n'
        'def test_use(work): assert work.Tool.use() == "fine"',
    }


@pytest.mark.java
def test_a_jar_is_on_the_class_path(tmp_path):
    source = (
        'class Tool { static String use() { return new picocli.CommandLine.Help.Ansi[0].length == 0 ? "fine" : ""; } }'
    )
    result, _ = grade(tmp_path, one_function("java", "") | jars(["picocli.jar"]), {"Tool.java": source})
    assert result.score == 10
    result, _ = grade(tmp_path / "without", one_function("java", ""), {"Tool.java": source})
    assert result.score == 0


@pytest.mark.linux
def test_numpy_works_and_opens_nothing_else(tmp_path):
    source = f"""import os
import numpy as np
from numpy.linalg import inv
def refused(action):
    try: action()
    except (OSError, ImportError): return True
def use():
    assert (inv(np.eye(200) * 2) @ np.ones(200)).sum() == 100 and np.random.rand() < 1
    assert refused(lambda: open({pytest.__file__!r})) and refused(lambda: __import__("pytest"))
    installed = os.path.dirname(np.__path__[0])
    # Without a virtual environment it lies in the standard library's folder, where names can be listed.
    assert refused(lambda: os.listdir(installed)) or installed.startswith(os.path.dirname(os.__file__))
    return "fine"
"""
    _, checks = grade(tmp_path, one_function("python", 'libraries = ["numpy"]'), {"tool.py": source})
    assert checks["use"].message == ""


@pytest.mark.parametrize(("name", "said"), [("no_such_package", "not installed"), ("evenhand", "holds checks")])
def test_a_package_that_cannot_be_had_is_a_grader_error(tmp_path, name, said):
    with pytest.raises(GraderError, match=said):
        grade(tmp_path, one_function("python", f'libraries = ["{name}"]'), {"tool.py": "def use(): return 'fine'"})
