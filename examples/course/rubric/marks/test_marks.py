"""Checks on functions that read and write a file of marks."""

import pytest

from evenhand.checks import after, criterion, files, raises


@criterion("read")
def test_read(work):
    """Each line gives a student's mark."""
    files(work)["marks.txt"] = "Ada,71\nGrace,64\n"
    assert work.readMarks("marks.txt") == {"Ada": 71, "Grace": 64}


@criterion("read")
def test_untidy_lines(work):
    """Blank lines and spaces are ignored, and a student's last mark counts."""
    files(work)["marks.txt"] = " Ada , 40 \n\n   \nAlan,0\nAda,58"
    assert work.readMarks("marks.txt") == {"Ada": 58, "Alan": 0}


@criterion("read")
def test_no_file(work):
    """A file that is not there is an error."""
    with raises(work, "file"):
        work.readMarks("absent.txt")


@criterion("median")
@pytest.mark.parametrize(
    ("marks", "median"), [([7], 7), ([90, 10, 40], 40), ([80, 20, 65, 35], 35), ([5, 9, 1, 7, 3, 8, 2], 5)]
)
def test_median(work, marks, median):
    """The median is the middle mark, or the lower of the two in the middle."""
    assert work.median(marks) == median


@criterion("median")
def test_marks_stay(work):
    """Finding the median leaves the list as it was."""
    assert after(work.median, [3, 1, 2]) == [3, 1, 2]


@criterion("median")
def test_no_marks(work):
    """An empty list has no median."""
    with raises(work, "argument", saying="no marks"):
        work.median([])


@criterion("add")
def test_add(work):
    """A new mark goes at the end of the file."""
    files(work)["marks.txt"] = "Ada,71\n"
    work.addMark("marks.txt", "Alan", 55)
    assert files(work)["marks.txt"] == "Ada,71\nAlan,55\n"


@criterion("add")
def test_first_mark(work):
    """The first mark makes the file."""
    work.addMark("new.txt", "Grace", 90)
    assert files(work)["new.txt"] == "Grace,90\n"


@criterion("passes")
def test_passes(work):
    """Those with the pass mark or more are written in alphabetical order, and counted."""
    files(work)["marks.txt"] = "Grace,50\nAlan,49\nEdsger,77\nAda,51\n"
    assert work.writePasses("marks.txt", "passes.txt", 50) == 3
    assert files(work)["passes.txt"] == "Ada\nEdsger\nGrace\n"


@criterion("passes")
def test_nobody_passes(work):
    """Where nobody passes, the file is left empty."""
    files(work).update({"marks.txt": "Alan,12\n", "passes.txt": "Ada\n"})
    assert work.writePasses("marks.txt", "passes.txt", 40) == 0
    assert files(work)["passes.txt"] == ""
