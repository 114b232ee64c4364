"""Moves a student's classes into the package in which a test file looks for them. Only `package` judges that."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from evenhand.intake import File
from evenhand.languages.java.analysis.splitter import split_declarations
from evenhand.languages.java.analysis.survey import survey

_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?((?:[a-z]\w*\.)+)([A-Z]\w*|\*)")


def moved(files: Sequence[File], test: File, taken: Collection[str]) -> Sequence[File]:
    """`files` in that package, unless they are in several. `taken` are the packages of libraries."""
    packages = {survey(file).package for file in files}
    names = {name for file in files for name in survey(file).provides}
    imports = [(package.removesuffix("."), name) for package, name in _IMPORT.findall(test.text)]
    imports = [(package, name) for package, name in imports if package not in taken and not package.startswith("java")]
    homes = [package for package, name in imports if name in names]
    homes += [package for package, name in imports if name == "*"]
    home = homes[0] if homes else survey(test).package
    if len(packages) != 1 or packages & {home, *homes}:
        return files
    imports_itself = any(
        f"{survey(file).package}." == found[1] for file in files for found in _IMPORT.finditer(file.text)
    )
    return files if imports_itself else [_in_package(file, home) for file in files]


def _in_package(file: File, package: str) -> File:
    lines = (decl for decl in split_declarations(file.text, file.stem, parses=False) if decl.kind == "package")
    start, end = next(((decl.start, decl.end) for decl in lines), (0, 0))
    line = f"package {package}; " if package else ""
    text = file.text[:start] + line + "\n" * file.text.count("\n", start, end) + file.text[end:]
    return replace(file, data=text.encode("utf-8", "replace"))
