"""All that is derived from one submission. Each part is made once, however many pairs the submission is in."""

from functools import cached_property

from evenhand.classroom.similarity.clues import Trait, find_traits
from evenhand.classroom.similarity.passages import Tokens
from evenhand.classroom.similarity.work import Work
from evenhand.languages.similarity import Lexemes, read_lexemes
from evenhand.reports.pages.source_view import Listing
from evenhand.result import Source


class Analysis:
    """One submission's lexemes, traits, tokens and highlighted files."""

    def __init__(self, work: Work) -> None:
        self.work = work

    @cached_property
    def lexemes(self) -> dict[str, Lexemes]:
        files = self.work.files
        return dict(zip(files, read_lexemes(files.values(), self.work.language), strict=True))

    @cached_property
    def traits(self) -> dict[str, Trait]:
        return find_traits(self.work.wrong_answers, self.lexemes)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.lexemes)

    @cached_property
    def listings(self) -> list[Listing]:
        return [Listing(Source(path=path, text=text), self.work.language) for path, text in self.work.files.items()]
