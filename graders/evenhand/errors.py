"""The two ways in which a run can fail. A student's mistake is neither: it is part of the result."""


class EvenhandError(Exception):
    """An error whose message names the cause and the way out."""

    exit_code = 3


class InputError(EvenhandError):
    """The input or the call is unusable."""

    exit_code = 2


class GraderError(EvenhandError):
    """The grader, a rubric's suite or the machine is at fault. This never becomes a score."""


class RubricError(GraderError):
    """A rubric, or its suite, has a mistake. Nobody can be graded until it is mended."""
