"""Detecting work that is only the starter code, and scoring it 0."""

from collections.abc import Callable

from evenhand.grading.identify import Submission
from evenhand.intake import File
from evenhand.languages.syntax import find_tokens
from evenhand.result import Problem, Result, Status

NOTHING_WRITTEN = Problem(
    message="Nothing is written beyond the starter code.",
    explanation="The starter earns no points by itself. If you wrote more, check that you handed in the right files.",
)


def is_untouched(submission: Submission, result: Result) -> bool:
    """Whether every graded file is one of the starter's, but for layout and comments.

    Comments do count where the starter already works, since the task may then be to document it.
    """
    files = [file for file in submission.selection.files if file.text.strip()]
    if not files:
        return False
    language, stock = submission.language, submission.assignment.rubric.stock_checks
    starter = [File(name, data) for name, data in submission.assignment.starter(language.name).items()]
    starter = [file for file in starter if file.plain_name.endswith(language.suffix)]

    def all_match(read: Callable[[File], object]) -> bool:
        given = [read(file) for file in starter]
        return all(read(file) in given for file in files)

    behaviour = [check for check in result.checks if check.id not in stock]
    if not behaviour or any(check.score for check in behaviour):
        return all_match(lambda file: file.text.strip())
    return all_match(lambda file: _code(file.text, language.name))


def _code(text: str, language: str) -> str:
    """Source without its comments and white space."""
    parts, done = [], 0
    for kind, start, end in find_tokens(text, language):
        if kind == "comment":
            parts.append(text[done:start])
            done = end
    return "".join("".join([*parts, text[done:]]).split())


def withhold_points(result: Result) -> None:
    """Take back what the starter earned by itself. The other checks still say what is left to write."""
    result.problems.insert(0, NOTHING_WRITTEN)
    for check in result.checks:
        if check.score:
            check.score, check.cause = 0, NOTHING_WRITTEN.cause
            check.status = Status.FAILED if check.hidden else Status.BLOCKED
            check.message = "This earns its points once you have written some of the code."
    for criterion in result.criteria:
        criterion.score = None if criterion.score is None else 0
    for section in result.sections:
        section.score = None if section.score is None else 0
    result.score = 0
