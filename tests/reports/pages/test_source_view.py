import re

import pytest

from evenhand.reports.pages.source_view import highlight


def test_lines_are_counted_as_a_compiler_counts_them():
    lines = highlight('\n"""a\x0cb\r\nc\u2028d"""\rx = 1', "python")
    assert [line.striptags() for line in lines] == ["", '"""a<U+000C>b', 'c<U+2028>d"""', "x = 1"]
    assert all(line.count("<span") == line.count("</span>") > 0 for line in lines[1:])


def test_a_language_that_is_not_known_is_shown_plain():
    assert highlight("a < b", "no such language") == ["a &lt; b"]


@pytest.mark.parametrize(
    ("language", "code", "marked"),
    [
        ("java", 'class A { // "no"\n@Test List<A> all() {', 'k:class f:A c:// "no" n:@Test f:all'),
        ("java", "return size(new Pile(0x1F, 2.5f), x -> top());", "k:return k:new n:0x1F n:2.5f"),
        ("java", 's = "// \\" if" + \'"\'; /* int\nx */ if2', 's:"// \\" if" s:\'"\' c:/* int c:x */'),
        ("java", 's = "never closed\nint n;', 's:"never closed k:int'),
        (
            "python",
            'def top(self):\n """Its top."""\n return None  # top',
            'k:def f:top c: """Its top.""" k:return k:None c:# top',
        ),
        ("python", "x = f'{a} of {{b}}' + r'#' // 2", "s:f'{ s:} of {{b}}' s:r'#' n:2"),
        ("python", 'x = """if\nelse', 's:"""if s:else'),
    ],
)
def test_what_is_highlighted(language, code, marked):
    lines = highlight(code, language)
    assert " ".join(map(":".join, re.findall(r'<span class="(\w)">([^<]+)</span>', "".join(lines)))) == marked
    assert [line.striptags() for line in lines] == [" ".join(line.split()) for line in code.split("\n")]
