"""Makes `catch` blocks tell the agent what they caught. Java has no other way to show a write that was refused."""

from collections.abc import Sequence

from evenhand.languages.java.analysis.declarations import after_brackets
from evenhand.languages.java.analysis.tokens import tokenize

_WRITERS = {"FileWriter", "FileOutputStream", "PrintWriter", "PrintStream", "Formatter", "Files"}


def reporting_catches(texts: Sequence[str]) -> list[str]:
    """The texts of a program that compiles, on the same lines. They change only if it may write a file."""
    may_write = any(token.text in _WRITERS for text in texts for token in tokenize(text))
    return [_reporting(text) if may_write else text for text in texts]


def _reporting(text: str) -> str:
    tokens = tokenize(text)
    blocks = [after_brackets(tokens, index + 1) for index, token in enumerate(tokens) if token.text == "catch"]
    for brace in reversed(blocks):
        name = tokens[brace - 2].text
        if name != "_":
            place = tokens[brace].end
            text = f"{text[:place]} evenhand.Surroundings.caught({name});{text[place:]}"
    return text
