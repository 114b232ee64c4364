import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.intake import File, decode_text
from intake.packing import gather

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


@SEEDED
@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]), max_size=12), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
    st.booleans(),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_reads_the_same_however_it_was_saved(comments, encoding, marked, newline):
    text = "".join(f"int someNumber = 1; // {comment}\n" for comment in comments)
    mark = "\ufeff" if marked or "32" in encoding else ""
    assert decode_text((mark + text.replace("\n", newline)).encode(encoding)) == text


@SEEDED
@given(st.binary(max_size=200))
def test_any_bytes_become_text_that_a_compiler_can_be_sent(data):
    text = decode_text(data)
    assert "\r" not in text
    assert not text.encode().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1252", "é"),
        ("cp1252", "José Muñoz’s “deck” – 5 €"),
        ("cp1252", "Größe, äußerst, ação, créée, l’été, määrää, þýðing"),
        ("cp1252", "———————————————————— ••••••• °°°"),
        ("cp1251", "Эта карта хранит масть и значение, а колода перемешивает все карты"),
        ("cp932", "このクラスはトランプのカードを表します。山札から一枚引きます"),
        ("gbk", "这个类表示一张扑克牌，可以比较两张牌的大小并且打印出来"),
        ("cp949", "이 클래스는 카드 한 장을 나타내며 덱에서 카드를 뽑습니다"),
    ],
)
def test_old_code_pages(encoding, comment):
    text = f"// {comment}\nclass Card {{}}\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ['"♠"', 's = "♠♥♦♣"', "// ×", "// Ã©", '"\x1b[31m♥\x1b[0m"', "\x07\x08é", ""])
def test_short_utf8_is_never_misread(text):
    assert decode_text(text.encode()) == text


def test_a_source_that_is_not_recognised_as_text_gets_a_note():
    [note] = gather({"a.py": "x=1".encode("utf-16-le"), "b.py": "number = 1\n".encode("utf-16-le")}).notes
    assert note.startswith("a.py is not text") and "UTF-8" in note


@pytest.mark.parametrize(
    ("name", "plain", "number"),
    [
        ("Card.java", "Card.java", 0),
        ("Card.JAVA", "Card.java", 0),
        ("Card.java.txt", "Card.java", 0),
        ("Card.java.java", "Card.java", 0),
        ("Card-1.java", "Card.java", 1),
        ("Card (12).java", "Card.java", 12),
        ("Card(2).java", "Card.java", 2),
        (f"Card-{UUID}.java", "Card.java", 0),
        (f"Card (1)-{UUID}.java.TXT", "Card.java", 1),
        ("Card-1.java (3).txt", "Card.java", 3),
        ("Card.java-2.txt", "Card.java", 2),
        ("x.tar-1.gz", "x.tar.gz", 1),
        ("Module02.py", "Module02.py", 0),
        ("deck_1.py", "deck_1.py", 0),
        ("cards.deck.py", "cards.deck.py", 0),
        ("notes.txt", "notes.txt", 0),
        ("(1).py", "(1).py", 0),
        ("Makefile", "Makefile", 0),
    ],
)
def test_plain_names(name, plain, number):
    file = File(f"src/{name}", b"", ())
    assert (file.name, file.plain_name, file.copy_number) == (name, plain, number)
