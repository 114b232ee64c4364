"""Draw the README's pictures from the example class: `python docs/pictures/make.py`.

Chromium prints each page as it looks on a screen, and `mutool` (of mupdf-tools) turns that into SVG.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WIDTH = 1040
# Each picture's page, and the last part of it that is shown.
PICTURES = {
    "report.svg": ("students/Student-Bravo_102/report.html", "#next"),
    "class.svg": ("index.html", "#criteria"),
}
# A blurred shadow would be embedded as a bitmap.
FOR_A_PICTURE = "@page { margin: 0 } :root { --shadow: none !important } .skip { display: none }"


def grade_class(folder: Path) -> None:
    example = ROOT / "examples" / "class"
    subprocess.run([sys.executable, example / "make.py", folder], check=True)
    batch = ["batch", folder / "download.zip", "-a", "gofish", "--adjustments", example / "adjustments.csv"]
    subprocess.run([sys.executable, "-m", "evenhand", *batch, "--out", folder / "out"], cwd=ROOT, check=True)


def draw(page: Page, last: str, pdf: Path) -> str:
    page.add_style_tag(content=f"{FOR_A_PICTURE} {last} ~ *, footer {{ display: none }}")
    height = page.evaluate("last => document.querySelector(last).getBoundingClientRect().bottom", last) + 40
    page.pdf(path=pdf, width=f"{WIDTH}px", height=f"{height}px", print_background=True, page_ranges="1")
    command = ["mutool", "draw", "-q", "-F", "svg", "-o", "-", str(pdf)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def compact(svg: str) -> str:
    svg = re.sub(r' data-text="[^"]*"| (?:xmlns:)?inkscape[:=]\S*"|\n', "", svg).replace("font_", "f")
    return re.sub(r"(\.\d{3})\d+", r"\1", svg) + "\n"


def main() -> None:
    if missing := [tool for tool in ("chromium", "mutool") if not shutil.which(tool)]:
        raise SystemExit(f"This needs {' and '.join(missing)} on the PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder = Path(scratch)
        grade_class(folder)
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": WIDTH, "height": 800})
        page.emulate_media(media="screen", color_scheme="light")
        for name, (address, last) in PICTURES.items():
            page.goto((folder / "out" / address).as_uri())
            (HERE / name).write_text(compact(draw(page, last, folder / "page.pdf")), "utf-8")


if __name__ == "__main__":
    main()
