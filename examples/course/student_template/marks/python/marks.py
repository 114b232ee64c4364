"""Functions on a file of marks. TASK.md says what to write."""


def read_marks(filename: str) -> dict[str, int]:
    raise NotImplementedError("Write read_marks")
