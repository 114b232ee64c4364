"""The comparison as `batch` makes it."""

import zipfile

from classroom.classes import RIGHT, WRONG
from commands import write

LONG = WRONG + "".join(f"\n\ndef table{n}(a):\n    return a * {n} + {n * n} - len('{n}')\n" for n in range(12))


def test_a_late_copy_is_listed_for_staff_only(desk):
    desk.hand_in(ann=LONG, bo=RIGHT)
    desk.run()
    assert "No pair stands out" in (desk.out / "index.html").read_text("utf-8")
    desk.run(path=write(desk.home / "late", {"cyrus/counter.py": LONG}), add=True, hand_back=True)
    [pair] = (desk.out / "similarity").glob("*.html")
    assert f'href="similarity/{pair.name}"' in (desk.out / "index.html").read_text("utf-8")
    assert "Two is two" in pair.read_text("utf-8")
    assert [row["score"] for row in desk.grades().values()] == ["4", "10", "4"]
    assert "cyrus" not in desk.report("ann")
    assert sorted(zipfile.ZipFile(desk.out / "reports.zip").namelist()) == ["ann.html", "bo.html", "cyrus.html"]
