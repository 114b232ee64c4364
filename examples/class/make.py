"""Make a small Go Fish class as Moodle would give it: `python examples/class/make.py FOLDER`.

The submissions are model-written: each is a reference or an example with a few edits. The names are placeholders.
"""

import io
import shutil
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# An edit is a file's name, text that is in it once, and what replaces that.
JAVA_OVERFULL = ("Deck.java", "if (size < MAX_SIZE) {", "if (size <= MAX_SIZE) {")
JAVA_SAME_LINK = ("Card.java", "suit == card.suit;", "suit == card.suit && next == card.next;")
JAVA_HALF_SHUFFLE = ("Deck.java", "random.nextInt(unmoved)", "0")
JAVA_PUBLIC_LINK = ("Card.java", "private Card next;", "public Card next;")
PYTHON_OVERFULL = ("deck.py", "if self._size < Deck.MAX_SIZE:", "if self._size <= Deck.MAX_SIZE:")
PYTHON_RANK_ONLY = ("card.py", " and self._suit == other._suit", "")
PYTHON_SUIT_ORDER = ("card.py", '"shdc"', '"hsdc"')
PYTHON_NO_DEAL = ("deck.py", "        self.remove(0)\n        return top", "        return top")
PYTHON_NO_SHUFFLE = ("deck.py", "def shuffle(self)", "def mix(self)")

README = b"# Go Fish\n\nRun `python go_fish.py`. I tried the deck by hand, with no card, one card and all 52.\n"


def sources(folder: str, *edits: tuple[str, str, str]) -> dict[str, bytes]:
    paths = [path for path in sorted((ROOT / folder).iterdir()) if path.suffix in (".java", ".py")]
    texts = {path.name: path.read_text("utf-8") for path in paths}
    for name, old, new in edits:
        if texts[name].count(old) != 1:
            raise SystemExit(f"{folder}/{name} should hold {old!r} exactly once.")
        texts[name] = texts[name].replace(old, new)
    return {name: text.encode() for name, text in texts.items()}


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def uploads() -> dict[str, dict[str, bytes]]:
    java, python = "reference/gofish/java", "reference/gofish/python"
    return {
        "Alfa": sources(java),
        "Bravo": sources("examples/submissions/gofish-python"),
        "Charlie": {"GoFish.zip": zipped(sources("examples/submissions/gofish-java"))},
        "Delta": sources(python) | {"README.md": README},
        "Echo": sources(java, JAVA_OVERFULL, JAVA_SAME_LINK),
        "Foxtrot": {"go_fish.zip": zipped(sources(python, PYTHON_OVERFULL, PYTHON_RANK_ONLY, PYTHON_NO_DEAL))},
        "Golf": {"screenshot.png": b"", "Card.class": b"", "Deck.class": b""},
        "Hotel": sources(java, JAVA_OVERFULL, JAVA_HALF_SHUFFLE, JAVA_PUBLIC_LINK, JAVA_SAME_LINK),
        "India": sources(python, PYTHON_OVERFULL, PYTHON_SUIT_ORDER, PYTHON_NO_SHUFFLE, PYTHON_RANK_ONLY),
        "Juliett": sources("student_template/gofish/python"),
        "Kilo": {},  # who handed in nothing
    }


def make(folder: Path) -> None:
    download = {}
    worksheet = ["Identifier,Full name,Grade,Maximum grade,Last modified (grade)"]
    for number, (name, files) in enumerate(uploads().items(), 101):
        download |= {f"Student {name}_{number}_assignsubmission_file/{path}": data for path, data in files.items()}
        worksheet.append(f"Participant {number},Student {name},,20.00,-")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "download.zip").write_bytes(zipped(download))
    # The desk writes to this copy, so one that is there already is kept.
    if not (folder / "adjustments.csv").exists():
        shutil.copy(Path(__file__).with_name("adjustments.csv"), folder)
    (folder / "worksheet.csv").write_text("\n".join([*worksheet, ""]), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    make(Path(sys.argv[1]))
