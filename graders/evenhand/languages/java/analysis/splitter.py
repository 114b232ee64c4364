"""Splits a file into its declarations, even where a brace is missing or extra and a parser would lose its way."""

import re

from evenhand.languages.java.analysis.declarations import Declaration, EnumValues, TypeDeclaration, after_modifiers
from evenhand.languages.java.analysis.tokens import KEYWORDS, tokenize

_DEEPEST = 20
_NOT_A_TYPE = KEYWORDS - {"void", "boolean", "char", "byte", "short", "int", "long", "float", "double"}
_NO_STATEMENT = rf"(?!(?:{'|'.join(sorted(_NOT_A_TYPE))}|yield|permits)\b)"
_TYPE_AND_NAME = rf"{_NO_STATEMENT}[\w.]+(?:<[\w\s.,?<>\[\]]{{0,200}}>)?(?:\[\])*[ \t]+{_NO_STATEMENT}\w+[ \t]*"
_MEMBER = re.compile(rf"(?:public|private|protected|static|abstract|import|package|@Override)\b|{_TYPE_AND_NAME}\(")
_FIELD = re.compile(rf"(?:final\s+)?{_TYPE_AND_NAME}[=;,\n]")
_LOCAL_TYPE = re.compile(r"\bnew\s[^;]{0,300}\)\s*$|\b(?:class|interface|enum|record)\s+\w")


def split_declarations(text: str, stem: str, *, parses: bool) -> list[Declaration]:
    """The top-level declarations. In a file that `parses`, the braces alone decide."""
    return _Scanner(text, stem, parses).members(None)


def surplus_of_braces(text: str) -> int:
    """How many more braces it opens than it closes."""
    return sum((token.text == "{") - (token.text == "}") for token in tokenize(text))


class _Scanner:
    """Walks the tokens once. Where the braces cannot be trusted, indentation and the look of a line decide."""

    def __init__(self, text: str, stem: str, parses: bool) -> None:
        self._text = text
        self._tokens = tokenize(text)
        self._stem = stem
        self._trusting = parses
        self._unclosed = surplus_of_braces(text)
        self._at = 0

    def members(self, owner: TypeDeclaration | None) -> list[Declaration]:
        decls = owner.children if owner else []
        if owner and "enum" in owner.words and self._word(self._at) not in ("}", ""):
            decls.append(self._member(owner, EnumValues))
        while self._at < len(self._tokens) and not (owner and self._has_left(owner)):
            if self._word(self._at) != "}":
                decls.append(self._type(owner) or self._member(owner, Declaration))
            elif owner and self._closes(owner):
                owner.closing = self._tokens[self._at]
                self._at += 1
                return decls
            else:
                self._take_stray_brace(owner, decls)
        if owner and decls:
            _reclaim_brace(owner, decls[-1])
        return decls

    def _type(self, owner: TypeDeclaration | None) -> TypeDeclaration | None:
        start, name = self._at, self._type_name(self._at)
        if name is None and owner is None:
            name = self._unreadable_type()
        if name is None or (owner and len(owner.path) > _DEEPEST):
            return None
        begin, depth = after_modifiers(self._tokens, start), 0
        self._at = begin + 1
        while self._word(self._at) not in ("{", "}", ";", "") and not self._interrupts(owner, fields=depth == 0):
            depth += (self._word(self._at) == "(") - (self._word(self._at) == ")")
            self._at += 1
        self._at += self._word(self._at) == ";" and self._word(self._at + 1) == "{"
        self._at += self._word(self._at) == "{"
        decl = TypeDeclaration(self._tokens[start : self._at], owner, title=name or self._stem)
        decl.damaged = decl.words[-1] != "{"
        self._unclosed += decl.damaged
        self.members(decl)
        return decl

    def _type_name(self, index: int) -> str | None:
        """The name of the type that is declared here, if one is. A misspelt modifier may come first."""
        index = after_modifiers(self._tokens, index)
        if self._word(index + 1) in ("class", "interface", "enum") and not self._tokens[index + 1].leads:
            index += self._word(index) == "@" or self._tokens[index].is_name
        is_record = self._word(index) == "record" and self._word(index + 2) in ("(", "<")
        if self._word(index) not in ("class", "interface", "enum") and not is_record:
            return None
        return self._word(index + 1) if self._word(index + 1) and self._tokens[index + 1].is_name else ""

    def _unreadable_type(self) -> str | None:
        """The file's own name, if words and a brace stand here outside any class: they were meant as a header."""
        line = self._tokens[self._at : self._at + 20]
        brace = next((index for index, token in enumerate(line) if token.text in "(){}=;"), None)
        if self._trusting or not brace or line[brace].text != "{" or line[0].text in ("import", "package"):
            return None
        return None if any(token.leads for token in line[1:brace]) else self._stem

    def _member(self, owner: TypeDeclaration | None, make: type[Declaration]) -> Declaration:
        tokens, start = self._tokens, self._at
        begin = self._at = start if make is EnumValues else after_modifiers(tokens, start)
        braces = brackets = 0
        is_list, nests, statement = make is EnumValues, make is EnumValues, tokens[start].start
        while word := self._word(self._at):
            if self._at > begin and self._interrupts(owner, fields=braces == brackets == 0 and make is Declaration):
                # `System.out println(` looks like a header, but lies deeper, and no brace is missing.
                is_statement = self._unclosed == 0 and tokens[self._at].indent > tokens[start].indent
                inside = braces > 0 and (nests or is_statement or self._type_name(self._at) is not None)
                if not inside or (self._unclosed > 0 and tokens[self._at].indent <= tokens[start].indent):
                    break
            if word == "}" and braces == 0:
                break
            if word in "{};":
                nests |= word == "{" and bool(_LOCAL_TYPE.search(self._text, statement, tokens[self._at].start))
                statement = tokens[self._at].end
            self._at += 1
            braces += (word == "{") - (word == "}")
            brackets += (word == "(") - (word == ")")
            is_list |= word == "=" and braces == brackets == 0
            # A semicolon between a header and its body is a slip within one method.
            splits_method = self._word(self._at - 2) == ")" and self._word(self._at) == "{" and not is_list
            if braces == 0 and ((word == ";" and not splits_method) or (word == "}" and not is_list)):
                break
        self._unclosed -= braces
        return make(tokens[start : self._at], owner, damaged=braces > 0)

    def _interrupts(self, owner: TypeDeclaration | None, *, fields: bool) -> bool:
        """Whether a new declaration begins on this line, whatever came before."""
        token = self._tokens[self._at]
        if self._trusting or not token.leads or self._word(self._at - 1) in ("new", "."):
            return False
        if self._is_sure_start(self._at, owner):
            return True
        return fields and bool(_FIELD.match(self._text, token.start))

    def _is_sure_start(self, index: int, owner: TypeDeclaration | None) -> bool:
        is_constructor = owner is not None and (self._word(index), self._word(index + 1)) == (owner.name, "(")
        return is_constructor or bool(_MEMBER.match(self._text, self._tokens[index].start) or self._type_name(index))

    def _closes(self, owner: TypeDeclaration) -> bool:
        """Whether the brace here ends `owner`, rather than being one too many."""
        if self._trusting or not self._word(self._at + 1) or not owner.children:
            return True
        margin = owner.tokens[0].indent
        is_aligned = self._tokens[self._at].indent <= margin
        if owner.owner:
            return is_aligned or self._unclosed >= 0
        if self._type_name(self._at + 1) is not None:
            return self._unclosed >= 0 or self._tokens[self._at + 1].indent <= margin
        is_telling = is_aligned and owner.children[-1].tokens[0].indent > margin
        return is_telling and (self._unclosed >= 0 or self._word(self._at + 1) == "}")

    def _has_left(self, owner: TypeDeclaration) -> bool:
        """Whether the indentation shows that `owner` has ended without its brace."""
        token, margin = self._tokens[self._at], owner.tokens[0].indent
        if self._trusting or self._unclosed <= 0 or not token.leads or token.indent > margin or not owner.children:
            return False
        first = owner.children[0].tokens[0]
        if token.text == "}":
            left = token.indent < margin
        else:
            is_telling = first.indent > margin or not first.leads
            left = is_telling and (owner.owner is not None or self._type_name(self._at) is not None)
        self._unclosed -= left
        return left

    def _take_stray_brace(self, owner: TypeDeclaration | None, decls: list[Declaration]) -> None:
        """Take a `}` too many. A body ended too early, so everything since its declaration is joined to it again."""
        self._at += 1
        self._unclosed += 1
        first = self._at - 1
        while owner and decls and not isinstance(decls[-1], TypeDeclaration | EnumValues):
            first -= len(decls.pop().tokens)
            if self._is_sure_start(first, owner):
                break
        decls.append(Declaration(self._tokens[first : self._at], owner, damaged=True))

    def _word(self, index: int) -> str:
        return self._tokens[index].text if 0 <= index < len(self._tokens) else ""


def _reclaim_brace(owner: TypeDeclaration, last: Declaration) -> None:
    """Give an unclosed type the brace that ends its last member, if that brace lines up with the type."""
    brace = last.tokens[-1]
    if brace.text == "}" and len(last.tokens) > 1 and brace.indent <= owner.tokens[0].indent:
        owner.children[-1] = type(last)(last.tokens[:-1], owner, damaged=True)
        owner.closing = brace
