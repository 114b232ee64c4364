"""The shapes in which work is handed in. Each takes files, as contents by path, and gives files."""

import codecs
import re
from pathlib import PurePosixPath

from commands import ROOT
from intake.packing import tarred, zipped

STALE = b"\xca\xfe\xba\xbe stale"
JUNIT = b"import org.junit.Test;\npublic class CardTest { @Test public void works() { new Card().missing(); } }\n"
UNITTEST = b"import unittest\nfrom card import Card\nclass Player: ...\nunittest.main()\n"


def reference(assignment, language):
    """With an accent in each file, so that its encoding matters."""
    folder, remark = ROOT / "reference" / assignment / language, {"java": "//", "python": "#"}[language]
    return {
        path.relative_to(folder).as_posix(): f"{path.read_text('utf-8')}{remark} Zoë\n".encode()
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".java", ".py")
    }


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def wrong(files):
    """An older version, longer than the right one, which must not be graded."""
    return {path: data.replace(b"return", b"return  ") + b"\n" for path, data in files.items()}


def compiled(files):
    return {str(PurePosixPath(path).with_suffix(".class")): STALE for path in files}


def renamed(pattern):
    return lambda files: {re.sub(r"(\w+)(\.\w+)$", pattern, path): data for path, data in files.items()}


def saved(encoding, mark=b"", newline="\n"):
    def save(data):
        text = data.decode().replace("\n", newline)
        return mark + text.encode(encoding, "backslashreplace")  # which both languages read as the character

    return lambda files: {path: save(data) for path, data in files.items()}


def old_code_page(files):
    # `zipfile` writes only ASCII or UTF-8, so the byte for é is put in afterwards.
    plain = {f"Ren~e/{path.encode('ascii', 'ignore').decode()}": data for path, data in files.items()}
    return {"work.zip": zipped(plain).replace(b"Ren~e/", b"Ren\x82e/")}


def with_clutter(files):
    junk = {"module-info.java": b"module work { requires junit; }", "package-info.java": b"package elsewhere;"}
    junk |= {"CardTest.java": JUNIT, "test_card.py": UNITTEST, "__pycache__/card.cpython-311.pyc": STALE}
    junk |= {"Scratch.java": b"class Scratch { int", "scratch.py": b"def (", "card.pyc": STALE, ".DS_Store": STALE}
    for path in map(PurePosixPath, files):
        junk[str(path.with_name(f"._{path.name}"))] = junk[f"__MACOSX/{path}"] = b"\0\5\26\7"
    for folder in (".git", "venv/lib/site-packages", "bin", "target/classes"):
        junk |= under(folder, wrong(files))
    return junk | compiled(files) | files


def in_a_workspace(files):
    """The student's own Evenhand data may hold a course, with other versions of the same classes."""
    ours = {".evenhand-output": b"students\nresult.json\n", "result.json": b"{}"} | under("students", wrong(files))
    return under(".evenhand/course/template", wrong(files)) | under("graded", ours) | under("src/deep/down", files)


LAYOUTS = {
    "wrapper folders": lambda files: under("Zoë Müller (2)/my work/final", files),
    "Eclipse": lambda files: under("A/src", files) | under("A/bin", compiled(files)) | {"A/.classpath": b"<c/>"},
    "IntelliJ": lambda files: under("src", files) | under("out/production/A", wrong(files)) | {".idea/a.xml": b""},
    "BlueJ": lambda files: files | compiled(files) | {"package.bluej": b"#BlueJ", "Card.ctxt": b"", "README.TXT": b""},
    "Maven": lambda files: under("src/main/java", files) | {"src/test/java/CardTest.java": JUNIT, "pom.xml": b"<p/>"},
    "Gradle": lambda files: (
        under("app/src/main/java", files)
        | under("app/build/tmp", wrong(files))
        | {"gradle/wrapper/gradle-wrapper.jar": zipped({"Main.class": STALE}), "gradlew": b"#!/bin/sh"}
    ),
    "clutter": with_clutter,
    "a workspace": in_a_workspace,
    "a backup folder": lambda files: under("work", files) | under("work/old", wrong(files)),
    "a copied folder": lambda files: under("work", files) | under("work - Copy", wrong(files)),
    "a stale archive": lambda files: files | {"work.jar": zipped(wrong(files))},
}
NAMES = {
    ".txt": renamed(r"\1\2.txt"),
    "-1": renamed(r"\1-1\2"),
    " (1)": renamed(r"\1 (1)\2"),
    "all three": renamed(r"\1 (1)-2\2.txt"),
    "resubmitted": lambda files: wrong(files) | renamed(r"\1-1\2")(files),
}
ENCODINGS = {
    "UTF-8 with a BOM": saved("utf-8", codecs.BOM_UTF8),
    "UTF-16": saved("utf-16-le", codecs.BOM_UTF16_LE, "\r\n"),
    "UTF-16 without a BOM": saved("utf-16-be"),
    "Windows-1252": saved("cp1252"),
    "CRLF": saved("utf-8", newline="\r\n"),
    "CR": saved("utf-8", newline="\r"),
}
ARCHIVES = {
    "zip": lambda files: {"work.zip": zipped(files)},
    "JAR": lambda files: {"work.jar": zipped(files | {"META-INF/MANIFEST.MF": b"Manifest-Version: 1.0\n"})},
    "tar.gz": lambda files: {"work.tar.gz": tarred(files, "gz")},
    "one inside another": lambda files: {"a.zip": zipped({"b/c.tgz": tarred({"d.jar": zipped(files)}, "gz")})},
    "backslashes": lambda files: {"work.zip": zipped({p.replace("/", "\\"): d for p, d in under("a", files).items()})},
    "an old code page": old_code_page,
}
SHAPES = ENCODINGS | NAMES | LAYOUTS | ARCHIVES
