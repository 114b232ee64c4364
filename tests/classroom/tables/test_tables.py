import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.classroom.tables import read_table, to_csv
from evenhand.errors import InputError


def table_of(path, data):
    path.write_bytes(data)
    return read_table(path, lambda table: table.column("points") is not None, "a table of points.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(("mark", "end"), [(",", "\r\n"), (";", "\n"), ("\t", "\r")])
def test_a_table_is_read_however_it_was_saved_and_only_one_cell_changes(tmp_path, encoding, mark, end):
    def saved(points):
        lines = [
            "Lab 1, marks",
            "",
            "Name| POINTS |Note",
            f'"Zoë ""Z"", B"|{points}|"two\nlines"',
            "||",
            'Bo|2|5" disk',
        ]
        return end.join(lines).replace("|", mark).encode(encoding)

    table = table_of(tmp_path / "t.csv", saved(""))
    assert [(row.line, row.cells) for row in table.rows] == [
        (4, ['Zoë "Z", B', "", "two\nlines"]),
        (7, ["Bo", "2", '5" disk']),
    ]
    assert table.with_column(1, {table.rows[0].line: "7,5"}) == saved('"7,5"' if mark == "," else "7,5")


@pytest.mark.parametrize("rest", ["", "bo,2,fine", 'bo,2,"fine"'])
def test_a_stray_quote_is_refused_and_swallows_no_row(tmp_path, rest):
    with pytest.raises(InputError, match="line 2: a quote is never closed"):
        table_of(tmp_path / "t.csv", f'name,points,note\nada,1,"good\n{rest}'.encode())


def test_a_cell_is_found_among_quoted_delimiters_and_in_a_short_row(tmp_path):
    essay = b"x" * 200_000
    table = table_of(tmp_path / "t.csv", b'name,note,points,end\n"a,b", "c,,d" ,"1,5",' + essay + b'\n"bo"')
    assert table.with_column(2, {2: "7", 3: "8"}) == b'name,note,points,end\n"a,b", "c,,d" ,"7",' + essay + b'\n"bo",,8'


def test_a_number_is_read_or_refused_by_line(tmp_path):
    table = table_of(tmp_path / "t.csv", b"points\n\n1")
    good = {"1,5": "1.5", "−2": "-2", "+.5": ".5", "0,125": ".125", "1,000.00": "1000", "1.000,5": "1000.5"}
    assert {text: table.number(table.rows[0], text) for text in good} == {k: Decimal(v) for k, v in good.items()}
    for text in ("1,234", "-1.500"):
        with pytest.raises(InputError, match=r"line 3: .* is ambiguous"):
            table.number(table.rows[0], text)
    for text in ("nan", "1e3", "50%", "1/2", "--1", "1,2,3", "9" * 400):
        with pytest.raises(InputError, match=r"line 3: .* is not a number"):
            table.number(table.rows[0], text)


def test_a_workbook_is_named_as_one(tmp_path):
    with pytest.raises(InputError, match="Save the table as CSV"):
        table_of(tmp_path / "t.xlsx", b"PK\x03\x04")


def test_text_never_becomes_a_formula():
    text = to_csv([["=1+1", " @x", "-1 day", "Zoë", -2.5, 100.0, None]])
    assert text == "\ufeff'=1+1,' @x,'-1 day,Zoë,-2.5,100,\r\n"


@settings(max_examples=50)
@given(st.lists(st.text(alphabet='a=,;"\n é', min_size=1).map(str.strip).filter(bool), min_size=2, max_size=2))
def test_what_is_written_is_read_back(tmp_path_factory, cells):
    text = to_csv([["name", "points"], cells])
    assert table_of(tmp_path_factory.getbasetemp() / "back.csv", text.encode()).rows[0].cells == cells
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)
