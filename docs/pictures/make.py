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
DESK_SIZE = {"width": 1300, "height": 720}
# Each picture's page, and the last part of it that is shown.
PICTURES = {
    "report.svg": ("students/Student-Bravo_102/report.html", "#next"),
    "class.svg": ("index.html", "#criteria"),
}
# A blurred shadow would be embedded as a bitmap.
FOR_A_PICTURE = "@page { margin: 0 } :root { --shadow: none !important } .skip { display: none }"
# Printing lays a scrolled pane out anew, so what lies above the part to show is hidden instead.
FOR_THE_DESK = """
[data-scrolls] { contain: strict; overflow: hidden !important }
.file:not(:has(.remarks)), #whole, .line:nth-child(-n + 18) { display: none }
#rubric > :nth-child(n + 2):nth-child(-n + 8) { display: none }
"""
DEDUCTIONS = {"Nothing says what a full deck does.": 1, "The limit is checked in two places.": 0.5}


def grade_class(folder: Path) -> None:
    example = ROOT / "examples" / "class"
    subprocess.run([sys.executable, example / "make.py", folder], check=True)
    batch = ["batch", folder / "download.zip", "-a", "gofish", "--adjustments", folder / "adjustments.csv"]
    subprocess.run([sys.executable, "-m", "evenhand", *batch, "--out", folder / "out"], cwd=ROOT, check=True)


def draw_page(page: Page, last: str, pdf: Path) -> str:
    page.add_style_tag(content=f"{last} ~ *, footer {{ display: none }}")
    height = page.evaluate("last => document.querySelector(last).getBoundingClientRect().bottom", last) + 40
    return draw(page, pdf, WIDTH, height)


def draw(page: Page, pdf: Path, width: int, height: float) -> str:
    page.add_style_tag(content=FOR_A_PICTURE)
    page.pdf(path=pdf, width=f"{width}px", height=f"{height}px", print_background=True, page_ranges="1")
    command = ["mutool", "draw", "-q", "-F", "svg", "-o", "-", str(pdf)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def draw_desk(page: Page, out: Path, pdf: Path) -> str:
    """Mark a little of one student's work, and draw the screen."""
    review = [sys.executable, "-m", "evenhand", "review", out, "--no-open"]
    with subprocess.Popen(review, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.set_viewport_size(DESK_SIZE)
            page.goto(server.stdout.readline().strip())
            page.fill("#marker input", "TA 1")
            page.keyboard.type("\n/Foxtrot\n")
            page.wait_for_selector("body:not([aria-busy]) .student")
            page.click(".criterion h3:has-text('Adding at the end')")
            for comment, points in DEDUCTIONS.items():
                page.keyboard.type(f"d{comment}")
                page.keyboard.press("Tab")
                page.keyboard.type(f"{points}\n")
            page.keyboard.press("1")
            page.wait_for_selector("body:not([aria-busy])")
            page.click(".line:has-text('<= Deck.MAX_SIZE') code")
            page.keyboard.type("cWith 52 cards this is still true, so a 53rd gets in.\n")
            page.wait_for_selector(".remarks")
            page.add_style_tag(content=FOR_THE_DESK)
            page.evaluate("for (const pane of document.querySelectorAll('[data-scrolls]')) pane.scrollTop = 0")
            return draw(page, pdf, **DESK_SIZE)
        finally:
            server.terminate()


def compact(svg: str) -> str:
    svg = re.sub(r' data-text="[^"]*"| (?:xmlns:)?inkscape[:=]\S*"|\n', "", svg).replace("font_", "f")
    return re.sub(r"(\.\d{3})\d+", r"\1", svg) + "\n"


def main() -> None:
    if missing := [tool for tool in ("chromium", "mutool") if not shutil.which(tool)]:
        raise SystemExit(f"This needs {' and '.join(missing)} on the PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder = Path(scratch)
        grade_class(folder)
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
        page.set_viewport_size({"width": WIDTH, "height": 800})
        page.emulate_media(media="screen", color_scheme="light")
        for name, (address, last) in PICTURES.items():
            page.goto((folder / "out" / address).as_uri())
            (HERE / name).write_text(compact(draw_page(page, last, folder / "page.pdf")), "utf-8")
        (HERE / "review.svg").write_text(compact(draw_desk(page, folder / "out", folder / "page.pdf")), "utf-8")


if __name__ == "__main__":
    main()
