"""What one comparison keeps for the next, so that a late student costs little."""

import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evenhand import __version__
from evenhand.classroom.similarity.fingerprints import Fingerprint
from evenhand.storage import write_atomically

_FILE = ".cache.json"
_MAKER = f"{__version__} {sys.version}"  # features are hashes, which another Python may compute otherwise


class Cache(BaseModel):
    """The fingerprints, and what each pair's page was drawn from."""

    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: Literal[1] = Field(default=1, alias="schema")
    maker: str = _MAKER
    fingerprints: dict[str, Fingerprint] = {}  # by the version of the work
    pages: dict[str, str] = {}  # a digest, by the page's name

    def save(self, folder: Path) -> None:
        write_atomically(folder / _FILE, self.model_dump_json())


def load_cache(folder: Path) -> Cache:
    """One that is missing, damaged or from another version is empty."""
    try:
        cache = Cache.model_validate_json((folder / _FILE).read_bytes())
    except (OSError, ValueError):
        return Cache()
    return cache if cache.maker == _MAKER else Cache()
