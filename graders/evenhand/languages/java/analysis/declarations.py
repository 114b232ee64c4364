"""Declarations as runs of tokens, so that a file can be described even where it does not parse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from evenhand.languages.java.analysis.tokens import MODIFIERS, Token
from evenhand.rubric.names import edit_distance

Kind = Literal["package", "import", "type", "values", "constructor", "method", "initialiser", "field", "stray"]


@dataclass(eq=False)
class Declaration:
    """An import, type, member or stray run of tokens: the unit that a partial build keeps or gives up."""

    tokens: Sequence[Token]  # of a type, only its header, up to and with the opening brace
    owner: "TypeDeclaration | None"
    damaged: bool = False  # its braces do not match

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def limit(self) -> int:
        """The offset at which it ends, which for a type is after its body."""
        return self.end

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def begin(self) -> int:
        """The index of the first token after the annotations and modifiers."""
        return after_modifiers(self.tokens, 0)

    @property
    def modifiers(self) -> list[str]:
        """Its modifiers, and the words of its annotations."""
        return self.words[: self.begin]

    @cached_property
    def sign(self) -> int:
        """The index of the first sign that shows what is being declared."""
        signs = (index for index in range(self.begin, len(self.words)) if self.words[index] in "(){=;")
        return next(signs, len(self.words))

    @cached_property
    def kind(self) -> Kind:
        head, sign = self.words[self.begin : self.sign], "".join(self.words[self.sign : self.sign + 1])
        if head[:1] in (["package"], ["import"]):
            return "package" if head[0] == "package" else "import"
        if self.owner and sign in ("(", ")", "{") and self._is_constructor(head, sign):
            return "constructor"
        if sign == "{" and not head:
            return "initialiser"
        if sign in ("(", ")", "{"):
            return "method" if head and head[-2:-1] != ["."] else "stray"
        is_declared = len(head) > 1 or (self.begin > 0 and self.words[self.begin - 1] in MODIFIERS)
        return "field" if head and is_declared and head[-2:-1] != ["."] and head[0][0].isalpha() else "stray"

    @cached_property
    def names(self) -> list[str]:
        """What it declares, as far as that can be read."""
        if self.kind == "constructor" and self.owner:
            return [self.owner.name]
        if self.kind == "field":
            return list(self._variables())
        if self.kind == "import":
            return [word for word in self.words if word != ";"][-1:]
        head = self.tokens[self.begin : self.sign]
        names = [token.text for token in head if token.is_name]
        if self.kind == "method" and self.words[self.sign] == ")":  # the name comes before a lost bracket
            return [name for name in names if name[0].islower()][:1]
        return names[-1:] if self.kind == "method" else []

    @cached_property
    def header(self) -> Sequence[Token]:
        """A method's or a constructor's tokens before its body. Empty where the parameters never end."""
        if self.words[self.sign : self.sign + 1] != ["("]:
            return self.tokens[: self.sign]
        end = after_brackets(self.tokens, self.sign)
        if self.words[end - 1] != ")":
            return ()
        if self.words[end : end + 1] == ["throws"]:
            end += 2
            while self.words[end : end + 1] in ([","], ["."]):
                end += 2
        return self.tokens[:end]

    @cached_property
    def arity(self) -> int:
        depth, count = 0, 0
        for word in self.words[self.sign + 1 :]:
            if word in "){;" and depth <= 0:
                break
            depth += (word in "<(") - (word in ">)")
            count = max(count, 1) + (word == "," and depth == 0)
        return count

    def _is_constructor(self, head: list[str], sign: str) -> bool:
        """Whether the words before `sign` begin a constructor, even one whose name is misspelt or missing."""
        name = self.owner.name if self.owner else ""
        if sign == ")":  # without its opening bracket, the parameters follow the name in pairs
            first = "".join(head[:1])
            return first.startswith(name) and [*head, ","].index(",") % 2 == (first == name)
        if sign == "(" and len(head) <= 1:
            return not head or edit_distance(name, head[0]) is not None
        return head == [name] or (head[:1] == ["<"] and head[-2:] == [">", name])

    def _variables(self) -> Iterator[str]:
        depth, assigning = 0, False
        for token, after in zip(self.tokens[self.begin :], [*self.words[self.begin + 1 :], ";"], strict=False):
            opening, closing = ("({[", ")}]") if assigning else ("({[<", ")}]>")
            depth += (token.text in opening) - (token.text in closing)
            if depth == 0 and token.text in "=,":
                assigning = token.text == "="
            elif depth == 0 and not assigning and token.is_name:
                is_array = after == "[" and token != self.tokens[self.begin]
                if is_array or after in "=,;" or not (after[0].isalpha() or after in "<.["):
                    yield token.text


@dataclass(eq=False)
class EnumValues(Declaration):
    """An enum's list of values."""

    @cached_property
    def kind(self) -> Kind:
        return "values"


@dataclass(eq=False)
class TypeDeclaration(Declaration):
    """A class, interface, enum or record, with the declarations inside it."""

    title: str = ""
    children: list[Declaration] = field(default_factory=list)
    closing: Token | None = None

    @cached_property
    def kind(self) -> Kind:
        return "type"

    @cached_property
    def names(self) -> list[str]:
        return [self.title]

    @property
    def limit(self) -> int:
        if self.closing:
            return self.closing.end
        return self.children[-1].limit if self.children else self.end

    @property
    def path(self) -> list[str]:
        return [*(self.owner.path if self.owner else ()), self.title]


def walk(decls: Sequence[Declaration]) -> Iterator[Declaration]:
    for decl in decls:
        yield decl
        if isinstance(decl, TypeDeclaration):
            yield from walk(decl.children)


def after_modifiers(tokens: Sequence[Token], index: int) -> int:
    """The index of the first token, from `index` on, that is no modifier and no part of an annotation."""
    while index < len(tokens):
        if tokens[index].text in MODIFIERS or tokens[index].text == "non-sealed":
            index += 1
        elif tokens[index].text == "@" and _word(tokens, index + 1) not in ("interface", "", *MODIFIERS):
            index += 2
            while _word(tokens, index) == ".":
                index += 2
            if _word(tokens, index) == "(":
                index = after_brackets(tokens, index, stops=";")
        else:
            break
    return min(index, len(tokens))


def after_brackets(tokens: Sequence[Token], index: int, stops: str = "{};") -> int:
    """Skip from an opening bracket to its partner, or else to one of `stops`."""
    depth = 0
    while index < len(tokens) and tokens[index].text not in stops:
        depth += (tokens[index].text == "(") - (tokens[index].text == ")")
        index += 1
        if depth == 0:
            break
    return index


def _word(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].text if index < len(tokens) else ""
