"""Functions on a file of marks."""

from pathlib import Path


def read_marks(filename: str) -> dict[str, int]:
    """Each student's last mark in the file."""
    marks = {}
    with Path(filename).open() as lines:
        for line in lines:
            if line.strip():
                student, mark = line.split(",")
                marks[student.strip()] = int(mark)
    return marks


def median(marks: list[int]) -> int:
    """The middle mark, or the lower of the two in the middle."""
    if not marks:
        raise ValueError("no marks")
    return sorted(marks)[(len(marks) - 1) // 2]


def add_mark(filename: str, student: str, mark: int) -> None:
    """Add a line at the end of the file."""
    with Path(filename).open("a") as file:
        file.write(f"{student},{mark}\n")


def write_passes(source: str, target: str, pass_mark: int) -> int:
    """Write the names of those who have passed, and count them."""
    passed = sorted(student for student, mark in read_marks(source).items() if mark >= pass_mark)
    with Path(target).open("w") as file:
        for student in passed:
            print(student, file=file)
    return len(passed)
