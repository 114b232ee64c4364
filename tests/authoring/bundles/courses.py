"""A small course with secrets, and a way to look for them."""

import io
import zipfile

from commands import write

HIDDEN_WORD, REFERENCE_WORD = "zanzibar", "quetzalcoatl"
RUBRIC = """schema = 1
title = "A counter"
points = 10
languages = ["python"]
reveal = "%s"

[classes.Counter]
members = ["public Counter()", "public int twice(int number)"]

[[section]]
id = "counter"
title = "Counter"
points = 10

[[section.criterion]]
id = "twice"
title = "Doubling"
points = 8
checks = { small = 5 }
hidden_checks = { large = 3 }

[[section.criterion]]
id = "design"
title = "Design"
points = 2
manual = true
"""
CHECK = '''from evenhand.checks import criterion


@criterion("twice")
def test_{name}(work):
    """A {name} number is doubled."""
    assert work.Counter().twice({number}) == {number} * 2, "{remark}"
'''
RIGHT = "class Counter:\n    def twice(self, number):\n        return number * 2\n"
ONLY_SMALL = RIGHT.replace("number * 2", "4")


def secret_course(folder, reveal="title"):
    files = {
        "rubric/counter/rubric.toml": RUBRIC % reveal,
        "rubric/counter/test_seen.py": CHECK.format(name="small", number=2, remark="Double it."),
        "rubric/counter/hidden/test_unseen.py": CHECK.format(name="large", number=98765, remark=HIDDEN_WORD),
        "reference/counter/python/counter.py": f"{RIGHT}# {REFERENCE_WORD}\n",
        "student_template/counter/python/counter.py": "class Counter:\n    pass\n",
        "student_template/counter/python/TASK.md": "Double a number.\n",
    }
    return write(folder, files)


def everything_in(content):
    """The bytes of a file and, if it is a zip, the names and bytes of all that it holds at any depth."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"\n".join(name.encode() + everything_in(archive.read(name)) for name in archive.namelist())
