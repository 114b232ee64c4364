"""Finds what a name that the compiler does not know may have meant: a class of the JDK's, or a library."""

import re
from functools import cache

from evenhand.languages.java.toolchain.compiler import COMPILER, CompileError

# The packages that a course may use. The JDK's others are for tools, XML, security and the like.
_PACKAGES = (
    *(f"java.util{rest}" for rest in ("", ".function", ".stream", ".regex", ".random", ".logging", ".concurrent")),
    *("java.util.concurrent.atomic", "java.util.concurrent.locks", "java.lang.reflect", "java.lang.annotation"),
    *("java.io", "java.nio", "java.nio.file", "java.nio.charset", "java.math", "java.text", "java.net", "java.sql"),
    *("java.time", "java.time.format", "java.time.temporal", "java.security"),
    *("java.awt", "java.awt.event", "java.awt.geom", "java.awt.image", "javax.swing", "javax.swing.event"),
)
# Any other package that is absent is more likely misspelt, or the student's own.
_OF_A_LIBRARY = re.compile(
    r"(?:org|com|net|io|edu|javafx|jakarta|androidx?|lombok|junit|acm|processing|kotlin|dagger|picocli"
    r"|javax\.(?:inject|servlet|validation|persistence|mail|json|ws|xml\.bind))\b"
)
_UNKNOWN_TYPE = re.compile(r"symbol: +(?:class|variable) ([A-Z]\w*)|^package ([A-Z]\w*) does not exist")


def is_library(package: str) -> bool:
    """Whether an absent package is named like a library's."""
    return bool(_OF_A_LIBRARY.match(package))


def unknown_type(error: CompileError) -> str | None:
    """The name that the compiler does not know, if it is written like a type's."""
    found = _UNKNOWN_TYPE.search(error.message)
    return found[1] or found[2] if found else None


@cache
def jdk_classes(name: str) -> tuple[str, ...]:
    """The qualified names of the JDK's public classes that are called `name`."""
    names = [f"{package}.{name}" for package in _PACKAGES]
    probe = "\n".join(f"class Probe{index} {{ {qualified} field; }}" for index, qualified in enumerate(names))
    absent = {error.line for error in COMPILER.compile([("Probe.java", probe)]).errors}
    return tuple(qualified for line, qualified in enumerate(names, 1) if line not in absent)
