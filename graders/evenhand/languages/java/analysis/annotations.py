"""Removes annotations that only inform an IDE or a checker, since their libraries are not here."""

import re
from collections.abc import Collection, Iterator, Sequence

from evenhand.languages.java.analysis.declarations import after_brackets
from evenhand.languages.java.analysis.tokens import Token, tokenize
from evenhand.rubric.names import edit_distance

_INFORMING = re.compile(
    r"(?!java\.|javax\.annotation\.processing\.|lombok\.)"
    r"(?:[\w.]+\.(?:annotations?|qual|constraints)|com\.sun\.istack|org\.springframework\.lang|org\.apiguardian)\."
)
_OF_THE_JDK = ("Override", "Deprecated", "SuppressWarnings", "FunctionalInterface", "SafeVarargs")
_ON_ANNOTATIONS = ("Retention", "Target", "Documented", "Inherited", "Repeatable")


def without_annotations(text: str, packages: Collection[str], types: Collection[str]) -> str:
    """`text` without such annotations and their imports, on the same lines. Those of `packages` and `types` stay."""

    def informs(name: str) -> bool:
        return bool(_INFORMING.match(name)) and not any(name.startswith(f"{package}.") for package in packages)

    tokens = tokenize(text)
    imports = [use for use in _uses(tokens, "import") if text[use[2] - 1] == ";"]
    imported = {name.rpartition(".")[2]: name for name, _, _ in imports}
    wildcards = [name for name, _, _ in imports if name.endswith("*")]
    # Under Lombok's wildcard, an unknown annotation may be one that writes code.
    has_wildcard = any(map(informs, wildcards)) and not any(name.startswith("lombok.") for name in wildcards)
    spans = [(start, end) for name, start, end in imports if informs(name)]
    for name, start, end in _uses(tokens, "@"):
        first = name.partition(".")[0]
        is_unknown = first[0].isupper() and first not in {*imported, *types} and not _is_of_the_jdk(first)
        if informs(imported.get(first, name)) or (has_wildcard and is_unknown):
            spans.append((start, end))
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:  # else it is an argument of the last one
            parts += [text[done:start], "\n" * text.count("\n", start, end)]
            done = end + (text[end : end + 1] == " " and text[start - 1 : start].isspace())
    return "".join([*parts, text[done:]])


def _is_of_the_jdk(name: str) -> bool:
    """Whether it is one of the JDK's annotations, or a misspelling of one, which is the student's mistake."""
    return name in _ON_ANNOTATIONS or any(
        edit_distance(known.lower(), name.lower()) is not None for known in _OF_THE_JDK
    )


def _uses(tokens: Sequence[Token], opener: str) -> Iterator[tuple[str, int, int]]:
    """Each import or annotation: its dotted name, its start, and its end after the semicolon or the arguments."""
    words = [*(token.text for token in tokens), "", "", ""]
    for index in (index for index, word in enumerate(words) if word == opener):
        first = index + 1 + (words[index + 1] == "static")
        end = first + 1
        while words[end] == "." and words[end + 1] not in (".", ""):
            end += 2
        name = "".join(words[first:end])
        if words[end] == "(":
            end = after_brackets(tokens, end, stops=";")
            if words[first:end].count("(") != words[first:end].count(")"):  # never closed
                continue
        elif words[end] == ";" and opener == "import":
            end += 1
        if name and tokens[first].is_name:
            yield name, tokens[index].start, tokens[end - 1].end
