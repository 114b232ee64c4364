"""Finds the uses of forbidden names. It reads tokens, so that code need not compile."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from evenhand.intake import File
from evenhand.languages.java.analysis.imports import jdk_classes
from evenhand.languages.java.analysis.survey import survey
from evenhand.languages.java.analysis.tokens import Token, tokenize
from evenhand.languages.mutation import Edit
from evenhand.languages.outline import Use

Name = tuple[str, ...]  # the parts of a dotted name

_ESCAPED_LETTER = re.compile(r"\\u+(00[4-7][0-9a-fA-F])")
_PACKAGE_LINE = re.compile(rb"^\s*package\s[^;]*;", re.MULTILINE)


@dataclass(frozen=True)
class _Reference:
    """A name in the code that may be a library's."""

    name: Name  # as fully qualified as the code shows; empty where only `method` is known
    start: int
    method: str = ""  # what it calls
    places: tuple[Name, ...] = ()  # the packages or classes, imported with `*`, that `name` may be in
    on_variable: bool = False  # the class is named where the variable is declared, so only the method counts here

    def is_of(self, forbidden: Name) -> bool:
        if self.on_variable and forbidden[-1] != self.method:
            return False
        if forbidden[-1] == "*":  # the package's own classes, and not those of the packages below it
            package, rest = forbidden[:-1], self.name[len(forbidden) - 1 :]
            return _begins(self.name, package) and bool(rest) and not rest[0].islower()
        if forbidden == (self.method,) or _begins(self.name, forbidden):
            return True
        if _begins(_without_package(self.name), forbidden):
            return True
        wholes = [(place, (*place, *self.name)) for place in self.places if self.name]
        return any(
            (len(forbidden) > len(place) and _begins(whole, forbidden))
            or (len(forbidden) > len(_without_package(place)) and _begins(_without_package(whole), forbidden))
            for place, whole in wholes
        )


def forbidden_uses(files: Sequence[File], names: Sequence[str], supplied: Collection[str]) -> Iterator[Use]:
    own_types = {*supplied, *(name for file in files for name in survey(file).declares)}
    own_methods = {name for file in files for name in survey(file).methods}
    own_packages = {tuple(survey(file).package.split(".")) for file in files}
    forbidden = {name: tuple(name.split(".")) for name in names}
    for file in files:
        text = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), file.text)
        line_ends = [end.start() for end in re.finditer("\n", text)]
        reader = _Reader(tokenize(text), survey(file).declares, own_types, own_methods, own_packages)
        for reference in reader.references(list(forbidden.values())):
            for name in (name for name, parts in forbidden.items() if reference.is_of(parts)):
                yield Use(name, file.path, bisect(line_ends, reference.start) + 1)


def planted_use(file: File, name: str) -> Edit | None:
    """An import of `name`, unless it can only be another language's."""
    parts = name.removesuffix(".*").split(".")
    if parts[0][0].isupper():
        parts[:1] = next(iter(jdk_classes(parts[0])), f"java.lang.{parts[0]}").split(".")
    if parts[0] not in ("java", "javax"):
        return None
    within = _without_package(tuple(parts))
    dotted = ".".join(parts)
    imported = f"{dotted}.*" if not within else f"static {dotted}" if within[-1][0].islower() else dotted
    package = _PACKAGE_LINE.search(file.text.encode())
    start = package.end() if package else 0
    return Edit(file, start, start, f"\nimport {imported};" if package else f"import {imported};\n")


class _Reader:
    """Resolves the dotted names of one file, as far as its imports and declarations tell."""

    def __init__(
        self,
        tokens: Sequence[Token],
        declared_here: Collection[str],
        own_types: Collection[str],
        own_methods: Collection[str],
        own_packages: Collection[Name],
    ) -> None:
        self._tokens = tokens
        self._words = [*(token.text for token in tokens), "", "", ""]  # so that looking ahead, or back from 0, is safe
        self._declared_here, self._own_types = declared_here, own_types
        self._own_methods, self._own_packages = own_methods, own_packages
        self._chains = list(self._read_chains())
        imports = [name for name, first, _ in self._chains if self._is_import(first)]
        self._imported = {name[-1]: name for name in imports if name[-1] != "*"}
        self._starred = tuple(name[:-1] for name in imports if name[-1] == "*" and not self._is_own(name))
        self._variables: defaultdict[str, set[Name]] = defaultdict(set)
        for name, _, end in self._chains:
            after = self._after_arguments(end)
            if name[-1][0].isupper() and self._is_name(after) and self._words[after + 1] in ("=", ";", ",", ")", ":"):
                self._variables[self._words[after]].add(name)

    def references(self, forbidden: Sequence[Name]) -> Iterator[_Reference]:
        # With nothing imported by `*`, a class that is neither imported nor the student's only lacks its import.
        unimported = () if self._starred else tuple(name[: -len(_without_package(name))] for name in forbidden)
        places = (("java", "lang"), *self._starred, *filter(None, unimported))
        for name, first, end in self._chains:
            start, before = self._tokens[first].start, self._words[first - 1]
            is_call = self._words[end] == "(" or self._words[end - 2] == ":"
            method = name[-1] if is_call and before != "new" else ""
            if before == "package":
                continue
            if self._is_import(first):
                if not self._is_own(name):
                    yield _Reference(name, start, name[-1] if before == "static" else "")
            elif len(name) == 1 and name[0][0].islower() and not is_call:
                continue  # a variable
            elif before == "." and self._words[first - 2].startswith('"'):
                yield _Reference(("java", "lang", "String", *name), start, method)
            elif whole := self._resolved(name, before):
                is_unqualified = whole[0][0].isupper() or not whole[1:]
                on_variable = name[0] == "this" or name[0] in self._variables
                yield _Reference(whole, start, method, places if is_unqualified else (), on_variable)
            elif method and method not in self._own_methods and not self._is_own(name):
                yield _Reference((), start, method)

    def _resolved(self, name: Name, before: str) -> Name:
        """A name with its import or its variable's class in place of its first part. Empty unless it is a library's."""
        if name[0] == "this" and name[2:]:
            name = name[1:]
        elif before == ".":
            return ()
        if name[0] in self._variables:
            classes = self._variables[name[0]]
            if len(classes) > 1 or len(name) != 2:
                return ()
            name = (*next(iter(classes)), name[1])
        if name[0] in self._declared_here or (len(name) == 1 and name[0] in self._own_methods):
            return ()
        name = (*self._imported.get(name[0], name[:1]), *name[1:])
        is_variable = name[0][0].islower() and name[1:] and not any(part[0].isupper() for part in name)
        return () if self._is_own(name) or is_variable else name

    def _is_own(self, name: Name) -> bool:
        within = _without_package(name)
        package = name[: len(name) - len(within)]
        return bool(within) and within[0] in (*self._own_types, "*") and (not package or package in self._own_packages)

    def _read_chains(self) -> Iterator[tuple[Name, int, int]]:
        """Each dotted name, with the index of its first token and of the one after it. `::` counts as a dot."""
        index = 0
        while index < len(self._tokens):
            first, index = index, index + 1
            if self._is_name(first) or self._words[first] == "this":
                parts = [self._words[first]]
                while step := self._step(index):
                    parts.append(self._words[index + step])
                    index += step + 1
                yield tuple(parts), first, index

    def _step(self, index: int) -> int:
        """How many tokens lie between `index` and a name's next part. 0 where it has none."""
        if self._words[index] == "." and (self._is_name(index + 1) or self._words[index + 1] == "*"):
            return 1
        if self._words[index] == "." and self._words[index + 1] == "<":  # as in `Collections.<T>sort`
            after = self._after_arguments(index + 1)
            return after - index if self._is_name(after) else 0
        return 2 if self._words[index : index + 2] == [":", ":"] and self._is_name(index + 2) else 0

    def _after_arguments(self, index: int) -> int:
        """The index after the type arguments that begin at `index`, if any do."""
        depth = 0
        for position in range(index, len(self._tokens)) if self._words[index] == "<" else ():
            word = self._words[position]
            depth += (word == "<") - (word == ">")
            if depth == 0:
                return position + 1
            if word in (";", "(", ")", "{", "=", "&", "|"):
                break
        return index

    def _is_name(self, index: int) -> bool:
        return index < len(self._tokens) and self._tokens[index].is_name

    def _is_import(self, index: int) -> bool:
        before = self._words[index - 1]
        return before == "import" or (before == "static" and self._words[index - 2] == "import")


def _begins(name: Name, beginning: Name) -> bool:
    return name[: len(beginning)] == beginning


def _without_package(name: Name) -> Name:
    """The name from its first class on. Packages are taken to be in lower case."""
    return next((name[index:] for index, part in enumerate(name) if not part[0].islower()), ())
