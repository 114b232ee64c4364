"""The JDK's classes that a missing import may have meant."""

import re
from functools import cache

from evenhand.languages.java.compiler import COMPILER, Error

# Those that a course may use. The JDK's others are for tools, XML, security and the like.
_PACKAGES = (
    *(f"java.util{rest}" for rest in ("", ".function", ".stream", ".regex", ".random", ".logging", ".concurrent")),
    *("java.util.concurrent.atomic", "java.util.concurrent.locks", "java.lang.reflect", "java.lang.annotation"),
    *("java.io", "java.nio", "java.nio.file", "java.nio.charset", "java.math", "java.text", "java.net", "java.sql"),
    *("java.time", "java.time.format", "java.time.temporal", "java.security"),
    *("java.awt", "java.awt.event", "java.awt.geom", "java.awt.image", "javax.swing", "javax.swing.event"),
)
_UNKNOWN_TYPE = re.compile(r"symbol: +(?:class|variable) ([A-Z]\w*)|^package ([A-Z]\w*) does not exist")


def unknown_type(error: Error) -> str | None:
    """The name that the compiler does not know, if it is written like a type's."""
    found = _UNKNOWN_TYPE.search(error.message)
    return found[1] or found[2] if found else None


@cache
def jdk_classes(name: str) -> tuple[str, ...]:
    """The qualified names of the public ones that are called `name`."""
    names = [f"{package}.{name}" for package in _PACKAGES]
    probe = "\n".join(f"class Probe{index} {{ {qualified} field; }}" for index, qualified in enumerate(names))
    absent = {error.line for error in COMPILER.compile([("Probe.java", probe)]).errors}
    return tuple(qualified for line, qualified in enumerate(names, 1) if line not in absent)
