"""Splitting a file into its declarations."""

from evenhand.languages.java.analysis.declarations import walk
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.tokens import tokenize
from languages.java.programs import ROOT, sources_in


def test_sound_code_is_split_alike_whether_or_not_the_braces_are_trusted():
    def shape(text, parses):
        return [
            (decl.kind, decl.start, decl.limit, decl.damaged)
            for decl in walk(split_declarations(text, "A", parses=parses))
        ]

    folders = "reference", "tests/submissions/correct", "graders/evenhand/languages/java"
    texts = [text for folder in folders for text in sources_in(ROOT / folder).values()]
    assert len(texts) > 40
    for text in texts:
        flat = "\n".join(line.strip() for line in text.splitlines())
        assert len(tokenize(flat)) == len(tokenize(text))
        assert shape(text, False) == shape(text, True)
        assert shape(flat, False) == shape(flat, True)
