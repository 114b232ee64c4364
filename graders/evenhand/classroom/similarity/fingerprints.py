"""A submission reduced to a set of numbers, which are its features, and to the traits that may be shown as clues."""

import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pydantic import BaseModel, ConfigDict

from evenhand.classroom.similarity.analysis import Analysis
from evenhand.languages.similarity import Lexemes


class Fingerprint(BaseModel):
    """All that scoring needs of one submission."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    language: str = ""
    packed: bytes = b""
    traits: list[str] = []

    @property
    def features(self) -> Sequence[int]:
        return array("q", self.packed)


def take_fingerprint(analysis: Analysis) -> Fingerprint:
    if not analysis.work.files:
        return Fingerprint()
    packed = array("q", _features(analysis.lexemes.values())).tobytes()
    return Fingerprint(language=analysis.work.language, packed=packed, traits=list(analysis.traits))


def _features(files: Iterable[Lexemes]) -> set[int]:
    """One feature for each run of tokens, and another each time that its count doubles."""
    runs: list[int] = []
    for file in files:
        # Numbers hash alike in every process, which text does not.
        codes = {token: zlib.crc32(token.encode("utf-8", "replace")) for token in set(file.tokens)}
        tokens = [codes[token] for token in file.tokens]
        # No run crosses from one member to the next, so their order does not matter.
        for start, end in pairwise([0, *file.starts, len(tokens)]):
            # Runs of one to four tokens survive when statements are moved, split or padded.
            shifted = [tokens[start + offset : end] for offset in range(4)]
            for length in (1, 2, 3, 4):
                runs += map(hash, zip(*shifted[:length], strict=False))
    return {hash((run, doubling)) for run, count in Counter(runs).items() for doubling in range(count.bit_length())}
