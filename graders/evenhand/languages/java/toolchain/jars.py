"""A course's JARs: the class path that they make, and the classes in them."""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from evenhand.errors import RubricError
from evenhand.sandbox import runtime_cache
from evenhand.storage import write_atomically

_MANIFEST = "META-INF/MANIFEST.MF"


def with_companions(jars: Iterable[Path]) -> list[Path]:
    """The JARs, and then those that their manifests name, as `java` takes them."""
    found = list(dict.fromkeys(jar.resolve() for jar in jars))
    for jar in found:  # which grows as we go
        for name in _contents(jar, _stamp(jar))[1]:
            other = (jar.parent / unquote(name)).resolve()
            if other.suffix == ".jar" and other.is_file() and other not in found:
                found.append(other)
    return found


def class_path(jars: Iterable[Path]) -> tuple[Path, ...]:
    """Copies of the JARs in the cache, since a confined program may not read the course's folder."""
    return tuple(_copy(jar, _stamp(jar), runtime_cache()) for jar in with_companions(jars))


@lru_cache(maxsize=256)
def _copy(jar: Path, _version: tuple[int, int], cache: Path) -> Path:
    """A copy that is named after its contents. It has no manifest, which could name files that javac may not read."""
    copy = cache.absolute() / "jars" / f"{hashlib.sha256(jar.read_bytes()).hexdigest()[:24]}.jar"
    if not zipfile.is_zipfile(copy):
        content = io.BytesIO()
        with zipfile.ZipFile(jar) as original, zipfile.ZipFile(content, "w") as plain:
            for name in dict.fromkeys(original.namelist()):
                if name != _MANIFEST:
                    plain.writestr(zipfile.ZipInfo(name), original.read(name))
        write_atomically(copy, content.getvalue())
        copy.parent.chmod(0o755)
        copy.chmod(0o644)
    return copy


def classes_in(jars: Iterable[Path]) -> frozenset[str]:
    """The qualified names of the JARs' classes."""
    return frozenset().union(*(_contents(jar, _stamp(jar))[0] for jar in jars))


def _stamp(jar: Path) -> tuple[int, int]:
    """A value that changes when the file does, for the caches' keys."""
    status = jar.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=256)
def _contents(jar: Path, _version: tuple[int, int]) -> tuple[frozenset[str], list[str]]:
    """A JAR's classes, and its manifest's Class-Path."""
    try:
        with zipfile.ZipFile(jar) as archive:
            names = archive.namelist()
            manifest = archive.read(_MANIFEST) if _MANIFEST in names else b""
    except (OSError, zipfile.BadZipFile) as error:
        raise RubricError(f"{jar} cannot be read as a JAR ({error}). Copy it there again.") from None
    unfolded = re.sub(r"\r?\n ", "", manifest.decode("utf-8", "replace"))
    others = re.search(r"^Class-Path:(.*)", unfolded, re.MULTILINE | re.IGNORECASE)
    classes = (name.removesuffix(".class").replace("/", ".") for name in names if name.endswith(".class"))
    return frozenset(classes), others[1].split() if others else []
