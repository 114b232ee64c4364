"""A submission reduced to a set of numbers, which are its features, and to the traits that may be shown as clues."""

import zlib
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from pydantic import BaseModel, ConfigDict

from evenhand.classroom.similarity.clues import find_traits
from evenhand.classroom.similarity.work import Work
from evenhand.languages.similarity import Lexemes, read_lexemes

# Runs this short survive when statements are moved, split or padded.
_RUN_LENGTHS = (1, 2, 3, 4)


class Fingerprint(BaseModel):
    """All that scoring needs of one submission."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    language: str = ""
    packed: bytes = b""
    traits: list[str] = []

    @property
    def features(self) -> Sequence[int]:
        return array("q", self.packed)


def take_fingerprint(work: Work) -> Fingerprint:
    if not work.files:
        return Fingerprint()
    files = read_lexemes(work.files.values(), work.language)
    packed = array("q", _features(files)).tobytes()
    return Fingerprint(language=work.language, packed=packed, traits=list(find_traits(work, files)))


def _features(files: Sequence[Lexemes]) -> set[int]:
    """One feature for each run of tokens, and another each time that its count doubles."""
    runs: Counter[tuple[int, ...]] = Counter()
    for file in files:
        # Numbers hash alike in every process, which text does not.
        codes = {token: zlib.crc32(token.encode("utf-8", "replace")) for token in set(file.tokens)}
        tokens = [codes[token] for token in file.tokens]
        # No run crosses from one member to the next, so their order does not matter.
        members = [tokens[start:end] for start, end in pairwise([0, *file.starts, len(tokens)]) if start < end]
        for member, length in product(members, _RUN_LENGTHS):
            runs.update(zip(*(member[start:] for start in range(length)), strict=False))
    return {hash((run, doubling)) for run, count in runs.items() for doubling in range(count.bit_length())}
