import pytest

from evenhand.classroom.lms.canvas import feedback_name, likeliest_splits


@pytest.mark.parametrize(
    ("entries", "people"),
    [
        (["lab_7_310_8001_a.py"], ["lab_7 310"]),
        (["lab_1_310_8001_a.py", "lab_2_311_8002_a.py"], ["lab_1 310", "lab_2 311"]),
        (["lab_2026_4_310_8001_a.py"], ["lab_2026_4 310"]),
        (["lab_7_LATE_310_8001_9_a.py"], ["lab_7 310"]),
        (["never_late_LATE_310_8001_a.py"], ["never_late 310"]),
        (["lab_7_310_text.html"], ["lab_7 310"]),
        (["room_500_310_8001_a.py", "owls_311_8002_a.py"], ["room_500 310", "owls 311"]),
        (["s_1_2_red_310_8001_a.py", "owls_311_8002_a.py"], ["s_1_2_red 310", "owls 311"]),
        (["ada2_310_8001_20260042_a.py"], ["ada2 310"]),
        (["ada_31_801_2026_a.py", "ada_31_802_2026_b.py"], ["ada 31", "ada 31"]),
        (["ada_31_801_2026_a.py", "bo_32_802_a.py"], ["ada 31", "bo 32"]),
        (["ada_310_8001_text.html", "bo_32_8002_a.py"], ["ada 310", "bo 32"]),
    ],
)
def test_digits_in_a_name_or_a_file_are_not_taken_for_the_user(entries, people):
    assert [f"{split.name} {split.id}" for split in likeliest_splits(entries)] == people


@pytest.mark.parametrize(
    ("entry", "user", "name"),
    [
        ("byronada_LATE_310_8001_a.py", "310", "byronada_310_8001_report.html"),
        ("lab_7_310_8001_a.py", "310", "lab7_310_8001_report.html"),
        ("7_310_8001_a.py", "310", "group7_310_8001_report.html"),
        ("LATE_anon_x7Yz_8001_a.py", "x7Yz", "anon_x7Yz_8001_report.html"),
        ("byronada_310_link.html", "310", None),
    ],
)
def test_a_report_s_first_two_numbers_are_the_user_and_the_attachment(entry, user, name):
    assert feedback_name(entry, user, "report.html") == name
