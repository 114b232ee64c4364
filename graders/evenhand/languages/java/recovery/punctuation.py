"""Finds every way to make a file parse by adding, removing or exchanging a few punctuation marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

from evenhand.intake import File
from evenhand.languages.java.analysis.tokens import Token, tokenize
from evenhand.languages.java.toolchain.compiler import COMPILER, CompileError
from evenhand.result import Finding

_SEPARATORS = (";", ",", ":")
_OPERATORS = ("+", ".")  # never added, but a comma is a guess where one of these would do as well
_MOST_OPEN_CANDIDATES = 12
_MOST_TOKENS = 20_000
_MOST_EDITS_TRIED = 1500
_BATCH = 50


@dataclass(frozen=True)
class Candidate:
    """A file's text after some edits."""

    path: str
    text: str
    edits: tuple[Finding, ...] = ()
    is_allowed: bool = True

    def edited(self, start: int, end: int, new: str, instruction: str) -> Self:
        edit = Finding(message=instruction, file=self.path, line=self.text.count("\n", 0, start) + 1)
        text = self.text[:start] + new + self.text[end:]
        return type(self)(self.path, text, (*self.edits, edit), self.is_allowed and new not in _OPERATORS)


def candidates_that_parse(file: File, most_edits: int) -> list[Candidate]:
    """The candidates that parse after the fewest edits, or none where there are too many to follow."""
    candidates = [Candidate(file.path, file.text)]
    errors = _first_errors(candidates)
    for _ in range(most_edits):
        if not all(errors) or len(candidates) > _MOST_OPEN_CANDIDATES:
            break
        steps = [
            step
            for candidate, error in zip(candidates, errors, strict=True)
            if error
            for step in _steps(candidate, error)
        ]
        candidates, errors = [candidate for candidate, _ in steps], [error for _, error in steps]
    return [candidate for candidate, error in zip(candidates, errors, strict=True) if not error]


def _steps(candidate: Candidate, error: CompileError) -> Iterator[tuple[Candidate, CompileError | None]]:
    """Each edit that takes the compiler well past `error`, with the error that it then meets."""
    tokens = tokenize(candidate.text)
    if not 0 < len(tokens) <= _MOST_TOKENS:
        return
    at = sum(token.start < error.offset for token in tokens)
    beyond = tokens[min(at + 2, len(tokens) - 1)].end
    # A brace before another brace is the same as one after it.
    edits = islice(_edits(candidate, error, at), 2 * _MOST_EDITS_TRIED)
    tried = list({"".join(edited.text.split()): edited for edited in edits}.values())
    if len(tried) > _MOST_EDITS_TRIED:
        return
    for edited, following in zip(tried, _first_errors(tried), strict=True):
        if following is None or (following.offset > beyond and error.code != "premature.eof"):
            yield edited, following


def _edits(candidate: Candidate, error: CompileError, at: int) -> Iterator[Candidate]:
    """Each edit that may mend `error`. `at` is the index of the token that the compiler could not take."""
    tokens = tokenize(candidate.text)
    words = [token.text for token in tokens]
    statement = range(max(_start_of_statement(words[:at]) - 1, 0), min(at + 3, len(tokens)))
    if error.message == "';' expected" and at and _ends_line(tokens, at - 1):
        yield _adding(candidate, ";", at - 1)
    else:
        # Between the items of an array, a comma is the rule.
        signs = [*_SEPARATORS] if error.message == "'}' expected" else [*_SEPARATORS, *_OPERATORS]
        if error.message.startswith(">"):
            signs.append(">")
        for index in (index for index in statement if words[index] in _SEPARATORS):
            yield from (_replacing(candidate, sign, index) for sign in _SEPARATORS if sign != words[index])
        yield from (_adding(candidate, sign, index) for index in statement for sign in signs)
    for opening, closing in ("()", "[]", "{}"):
        if surplus := words.count(opening) - words.count(closing):
            lacking, extra = (closing, opening) if surplus > 0 else (opening, closing)
            places = _places_for_brace(tokens, statement, lacking) if opening == "{" else statement
            added = (_adding(candidate, lacking, index) for index in places)
            near = range(statement.stop) if opening == "{" else statement
            removed = (_replacing(candidate, "", index) for index in near if words[index] == extra)
            # Of two ways that mean the same, the first is told.
            yield from chain(removed, added) if extra in ")]" else chain(added, removed)


def _places_for_brace(tokens: Sequence[Token], statement: range, brace: str) -> Iterator[int]:
    """The tokens that a missing brace may follow. The compiler may notice it only far below."""
    for index, token in enumerate(tokens[: statement.stop]):
        is_likely = token.text in (";", "{", "}", ")", "]", "=", "else") or _ends_line(tokens, index)
        if (is_likely or index in statement) and not (brace == "{" and _opens_bare_block(tokens, index)):
            yield index


def _opens_bare_block(tokens: Sequence[Token], index: int) -> bool:
    """Whether a `{` after this token would begin a block that belongs to nothing, which is never what was meant."""
    beside = [place for place in (index, index + 1) if place < len(tokens) and tokens[place].text == "{"]
    return tokens[index].text in ";}:" or any(_ends_line(tokens, place) for place in beside)


def _start_of_statement(words: Sequence[str]) -> int:
    """The index at which the last statement begins. One inside round brackets counts as part of the outer one."""
    start = depth = 0
    for index, word in enumerate(words[:-1]):
        depth += (word == "(") - (word == ")")
        if word in ";{}" and depth <= 0:
            start = index + 1
    return start


def _ends_line(tokens: Sequence[Token], index: int) -> bool:
    return index + 1 == len(tokens) or tokens[index + 1].leads


def _adding(candidate: Candidate, sign: str, index: int) -> Candidate:
    """The candidate with `sign` added after the token at `index`."""
    tokens = tokenize(candidate.text)
    place = "at the end of this line" if _ends_line(tokens, index) else f"after `{_up_to(candidate, index)}`"
    return candidate.edited(tokens[index].end, tokens[index].end, sign, f"Add a `{sign}` {place}.")


def _replacing(candidate: Candidate, sign: str, index: int) -> Candidate:
    token = tokenize(candidate.text)[index]
    place = "that begins this line" if token.leads else f"after `{_up_to(candidate, index - 1)}`"
    which = f"the `{token.text}` {place}"
    instruction = f"Change {which} to a `{sign}`." if sign else f"Remove {which}."
    return candidate.edited(token.start, token.end, sign or " ", instruction)


def _up_to(candidate: Candidate, index: int) -> str:
    """The last few tokens of a line, as far as the one at `index`."""
    tokens, first = tokenize(candidate.text), index
    while index - first < 4 and not tokens[first].leads and tokens[first - 1].text not in ";{=:":
        first -= 1
    while first < index and tokens[first].text in ".,()[]":
        first += 1
    return candidate.text[tokens[first].start : tokens[index].end]


def _first_errors(candidates: Sequence[Candidate]) -> list[CompileError | None]:
    """The first syntax error of each candidate."""
    firsts: list[CompileError | None] = []
    for start in range(0, len(candidates), _BATCH):
        sources = [("Candidate.java", candidate.text) for candidate in candidates[start : start + _BATCH]]
        errors = COMPILER.compile([*sources, ("Stop.java", "(")]).errors  # the last keeps javac from going further
        by_source = {error.source: error for error in reversed(errors)}
        firsts += map(by_source.get, range(len(sources)))
    return firsts
