"""Measures `evenhand similar`: `python benchmarks/similarity.py [--data IR-PLAG] [--planted] [--scale 1000]`.

--data     The area under the ROC curve on IR-Plag, given as a zip or a folder.
--planted  Classes of this repository's model-written solutions, with disguised copies. Exits with 1 on a wrong list.
--scale    Time and memory for a generated class, and then for one late student.
"""

import argparse
import ast
import csv
import keyword
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from evenhand.classroom.similarity.ungraded import compare_download
from evenhand.languages import SUFFIXES
from evenhand.languages.java.analysis.tokens import KEYWORDS, tokenize
from evenhand.rubric.course import find_course

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENTS = ("gofish", "module02", "sleuth")
RESERVED = {*KEYWORDS, *keyword.kwlist, "self"}
STRING_OR_WORD = re.compile(r"""(?<!f)"(?:\\.|[^"\\\n])*"|(?<!f)'(?:\\.|[^'\\\n])*'|\b[a-z_]\w+""")

Files = dict[str, str]


def read(folder: Path, language: str) -> Files:
    return {path.name: path.read_text("utf-8") for path in sorted(folder.rglob(f"*{SUFFIXES[language]}"))}


def write(folder: Path, students: dict[str, Files]) -> Path:
    for student, files in students.items():
        (folder / student).mkdir(parents=True)
        for name, text in files.items():
            (folder / student / name).write_text(text, "utf-8")
    return folder


def solutions(assignment: str, language: str) -> list[Files]:
    folders = [ROOT / "reference" / assignment / language, ROOT / "examples/submissions" / f"{assignment}-{language}"]
    folders += sorted((ROOT / "tests/submissions/correct" / assignment).glob(f"{language}-*"))
    return [read(folder, language) for folder in folders]


def pairs(folder: Path, assignment: str | None) -> list[dict[str, str]]:
    """Every pair, the most alike first."""
    out, chosen = (
        folder.with_name(f"{folder.name}-out"),
        find_course(ROOT).assignment(assignment) if assignment else None,
    )
    compare_download(folder, chosen, out, against=[], starter=None, every=True)
    return list(csv.DictReader((out / "similarity.csv").read_text("utf-8-sig").splitlines()))


def reordered(text: str, language: str, rng: random.Random) -> str:
    """The same file without comments, laid out anew, and with the members of each class shuffled."""
    if language == "python":
        module = ast.parse(text)
        for node in ast.walk(module):
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
                del node.body[0]
            if isinstance(node, ast.ClassDef):
                node.body.sort(key=lambda member: rng.random() if isinstance(member, ast.FunctionDef) else -1)
        return ast.unparse(module) + "\n"
    done, members, member, depth, end = "", [], "", 0, 0
    for token in tokenize(text):
        member += (" " if token.start > end else "") + token.text + ("\n" if token.text in ";{}" else "")
        depth, end = depth + (token.text == "{") - (token.text == "}"), token.end
        if token.text in ";}" and depth == 1:
            members.append(member)
            member = ""
        elif depth == 0 or (token.text == "{" and depth == 1):
            members.sort(key=lambda written: rng.random() if written.endswith("}\n") else -1)
            done, members, member = done + "".join(members) + member, [], ""
    return done + member


def disguised(files: Files, language: str, given: str, rng: random.Random) -> Files:
    """A copy in one file, with other names, comments, layout and order. Names in the task's text have to stay."""
    text = "\n".join(reordered(file, language, rng) for file in rng.sample(list(files.values()), len(files)))
    declared = r"(?:int|boolean|double|[A-Z]\w*|for|def) ([a-z_]\w+)|\b([a-z_]\w+)(?:: \w+)? = "
    own = {first or second for first, second in re.findall(declared, text)} - RESERVED - set(re.findall(r"\w+", given))
    names = {name: f"item{number}" for number, name in enumerate(sorted(own)) if not name.startswith("__")}
    text = STRING_OR_WORD.sub(lambda word: names.get(word[0], word[0]), text)
    comment = "#" if language == "python" else "//"
    return {f"Work{SUFFIXES[language]}": text.replace("\n", f"  {comment} my own step\n", 20)}


def on_starter(files: Files, starter: Files, written: int) -> Files:
    """Half-finished work: the starter, with the first few of a solution's files written."""
    return starter | dict(list(files.items())[:written])


def classes(assignment: str, language: str) -> Iterator[tuple[str, dict[str, Files]]]:
    """Classes in which `copy-N-...` is a copy of `own-N`, and all else is independent."""
    rng, template = random.Random(1), ROOT / "student_template" / assignment / language
    task, starter = (template / "TASK.md").read_text("utf-8"), read(template, language)
    own = {f"own-{number}": files for number, files in enumerate(solutions(assignment, language))}

    def copies(number: int, count: int) -> dict[str, Files]:
        return {f"copy-{number}-{n}": disguised(own[f"own-{number}"], language, task, rng) for n in range(count)}

    yield "No copies", own
    for first, second in product(own, own):
        if first < second:
            yield "No copies, 2 students", {first: own[first], second: own[second]}
    yield "No copies, 3 students", dict(list(own.items())[:3])
    yield "One copy, 2 students", {"own-0": own["own-0"]} | copies(0, 1)
    yield "One copy, 3 students", {"own-0": own["own-0"], "own-1": own["own-1"]} | copies(1, 1)
    yield "Three copies", own | copies(0, 1) | copies(1, 1) | copies(2, 1)
    begun = {name: on_starter(files, starter, 1 if name > "own-1" else len(files)) for name, files in own.items()}
    untouched = {f"untouched-{name}": starter for name in "abc"}
    yield "From the starter, some unfinished", begun | untouched | copies(0, 1) | copies(1, 1)
    unrelated = solutions("gofish" if assignment == "module02" else "module02", language)[0]
    padded = {name: text + max(unrelated.values(), key=len) for name, text in copies(0, 1)["copy-0-0"].items()}
    yield "A padded copy", own | {"copy-0-0": padded}
    yield "A ring of 21 among 25", own | copies(1, 20)


def origin(name: str) -> str:
    return name.split("-")[1]


def measure_planted(scratch: Path) -> bool:
    found: dict[str, list[dict[str, str]]] = {}
    for assignment, language in product(ASSIGNMENTS, SUFFIXES):
        for number, (kind, students) in enumerate(classes(assignment, language)):
            folder = write(scratch / f"{assignment}-{language}-{number}", students)
            found.setdefault(kind, []).extend(pairs(folder, assignment))
    is_right = True
    for kind, rows in found.items():
        copied = [row for row in rows if origin(row["a"]) == origin(row["b"])]
        honest = [row for row in rows if origin(row["a"]) != origin(row["b"])]
        hits, alarms = (sum(bool(row["listed"]) for row in part) for part in (copied, honest))
        lowest = min((float(row["score"]) for row in copied), default=None)
        highest = max((float(row["score"]) for row in honest), default=None)
        print(f"{kind}: listed {hits} of {len(copied)} copied pairs (lowest score {lowest}), ", end="")
        print(f"and {alarms} of {len(honest)} independent pairs (highest {highest})")
        is_right &= hits == len(copied) and not alarms
    return is_right


def measure_data(data: Path, scratch: Path) -> None:
    if data.is_file():
        shutil.unpack_archive(data, scratch / "data")
        data = scratch / "data"
    areas = []
    for task in sorted(path.parent for path in data.rglob("original")):
        folders = {path.parent for path in task.rglob("*.java")}
        students = {"-".join(folder.relative_to(task).parts): read(folder, "java") for folder in folders}
        rows = pairs(write(scratch / task.name, students), None)
        scores = {
            row[other]: float(row["score"]) for row in rows for one, other in ("ab", "ba") if row[one] == "original"
        }
        copies = [score for name, score in scores.items() if name.startswith("plag")]
        others = [score for name, score in scores.items() if name.startswith("non")]
        areas.append(statistics.mean((copy > other) + (copy == other) / 2 for copy, other in product(copies, others)))
        print(f"{task.name}: {areas[-1]:.3f}")
    print(f"Mean area under the curve: {statistics.mean(areas):.3f}")


def varied(files: Files, rng: random.Random) -> Files:
    """A solution in which about half of the statements are followed by a random one."""

    def statement(end: re.Match[str]) -> str:
        terms = [rng.choice(("a", "b.size()", "c[i]", "f(a)", str(rng.randrange(500)))) for _ in range(3)]
        added = f" a = {terms[0]} {rng.choice('+-*/%')} {terms[1]} {rng.choice('+-*/%')} {terms[2]};"
        return end[0] + added if rng.random() < 0.5 else end[0]

    return {
        name: re.sub(r"(?m)^\s+(?!public|private|protected)\w.*;$", statement, text) for name, text in files.items()
    }


def measure_scale(size: int, scratch: Path) -> None:
    rng, bases = random.Random(1), solutions("gofish", "java")
    students = {f"own-{number}": varied(rng.choice(bases), rng) for number in range(size - 20)}
    students |= {f"copy-{number}": disguised(students[f"own-{number}"], "java", "", rng) for number in range(20)}
    print(f"{statistics.mean(''.join(files.values()).count(chr(10)) for files in students.values()):.0f} lines each")
    command = [sys.executable, "-m", "evenhand", "similar", "class", "-a", "gofish", "--course", str(ROOT)]
    for title, added in (f"{size} students", students), ("One more", {"late": varied(bases[0], rng)}):
        write(scratch / "class", added)
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        said = subprocess.run(command, cwd=scratch, check=True, capture_output=True, text=True).stdout
        seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = usage.ru_utime + usage.ru_stime - before.ru_utime - before.ru_stime
        print(f"{title}: {seconds:.1f} s, {cpu:.1f} s of CPU, peak so far {usage.ru_maxrss // 1024} MB")
        print(said.splitlines()[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--planted", action="store_true")
    parser.add_argument("--scale", type=int)
    arguments = parser.parse_args()
    if not (arguments.data or arguments.planted or arguments.scale):
        parser.error("Choose what to measure.")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.data:
            measure_data(arguments.data, Path(scratch))
        if arguments.scale:
            measure_scale(arguments.scale, Path(scratch))
        return 1 if arguments.planted and not measure_planted(Path(scratch)) else 0


if __name__ == "__main__":
    sys.exit(main())
