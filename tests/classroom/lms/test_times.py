import pytest

from evenhand.classroom.lms.times import parse_time


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026-03-09-23-59-07", "2026-03-09 23:59:07"),
        ("2026-03-01 10:00:00.000000000 Z", "2026-03-01 10:00:00+00:00"),
        ("2026-03-01 10:00:00.000000000 -08:00", "2026-03-01 10:00:00-08:00"),
        ("Mar 29, 2026 105 PM", "2026-03-29 13:05:00"),
        ("Sept. 3, 2026 1205 AM", "2026-09-03 00:05:00"),
        ("3 May 2026 2359", "2026-05-03 23:59:00"),
        ("Friday, 2 October 2026, 9:05 PM", "2026-10-02 21:05:00"),
        ("Friday, October 2, 2026, 12:05 PM", "2026-10-02 12:05:00"),
        ("Freitag, 2. Oktober 2026, 21:05", "2026-10-02 21:05:00"),
        ("mar. 6 oct. 2026, 21:05", "2026-10-06 21:05:00"),
        ("sexta-feira, 2 de outubro de 2026 às 21:05", "2026-10-02 21:05:00"),
        ("2 jui 2026, 21:05", "None"),
        ("02/10/2026 10:00", "None"),
        ("2026-10-02", "None"),
        ("30 February 2026, 10:00", "None"),
        ("2 marraskuuta 2026 1400", "None"),
    ],
)
def test_a_time_is_read_or_left_unread(text, time):
    assert str(parse_time(text)) == time
