import pytest

from evenhand.grading.encodings import mixed_encodings
from evenhand.intake import File

SUITS = 'SUITS = "♠♥♦♣"'.encode()


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (SUITS + b"\r\n\r\n# it\x92s\r\n# \xe9", 3),
        (SUITS + b"  # it\x92s", 1),
        (b"# Gr\xf6\xdfe, \xe4u\xdferst, cr\xe9\xe9e\n" + SUITS, 1),
        (b"\xef\xbb\xbfx = 1\nname = 'Jos\xe9'", 2),
    ],
)
def test_a_file_in_two_encodings_is_pointed_out(data, line):
    [caveat] = mixed_encodings([File("src/card.py", data)])
    assert (caveat.file, caveat.line) == ("src/card.py", line)
    assert f"card.py is partly UTF-8, but line {line} " in caveat.message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("♠ é", "utf-8"),
        ("♠ é 꿃", "utf-16"),
        ("José’s “deck”", "cp1252"),
        ("Эта карта хранит масть и значение", "cp1251"),
        ("这个类表示一张扑克牌，可以比较两张牌的大小", "gbk"),
        ("このクラスはトランプのカードを表します", "cp932"),
    ],
)
def test_a_file_in_one_encoding_is_not(text, encoding):
    assert not list(mixed_encodings([File("card.py", f"# {text}\n".encode(encoding))]))


def test_the_caveat_comes_with_lost_points(grade_counter, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/suits.py").write_bytes(SUITS + b"\n# it\x92s\n")
    result = grade_counter(solution=("        self._total += amount", "        from suits import SUITS"))
    assert [(caveat.file, caveat.line) for caveat in result.caveats] == [("suits.py", 2)]
