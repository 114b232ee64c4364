"""Deletes one token at a time from the Java references, and measures rescue and repair on what does not compile."""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.intake import File
from evenhand.languages.base import Environment
from evenhand.languages.java.analysis.tokens import Token, tokenize
from evenhand.languages.java.language import LANGUAGE
from evenhand.languages.java.recovery.partial_build import PartialBuild, prepare_sources
from evenhand.languages.java.toolchain.compiler import library_of
from evenhand.languages.outline import Program

ROOT = Path(__file__).parents[1]
SIGNS = tuple(";,:()[]{}")

Site = tuple[list[File], dict[str, str], int, File, Token]  # the number is of the methods and constructors


def sources(folder: Path) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in sorted(folder.rglob("*.java"))}


def sites() -> Iterator[Site]:
    for reference in sorted(ROOT.glob("reference/*/java")):
        files = [File(path, text.encode()) for path, text in sources(reference).items()]
        supplied = sources(ROOT / "rubric" / reference.parent.name / "java")
        whole = usable(LANGUAGE.build(files, (), supplied))
        yield from ((files, supplied, whole, file, token) for file in files for token in tokenize(file.text))


def usable(program: Program) -> int:
    members = [member for found in program.classes if not found.broken for member in found.members]
    return sum(
        member.kind in ("method", "constructor") and not (member.broken or member.implicit) for member in members
    )


def has_phantom(program: Program, supplied: dict[str, str]) -> bool:
    """Whether it has a problem that javac lacks. After an error of syntax, only the first is real."""
    library = library_of(supplied)
    compiled = PartialBuild(prepare_sources(program.files, library)[0], library, Environment()).first_attempt()
    if not compiled.parsed:
        return len(program.problems) > 1
    files = [*library, *program.files]
    real = {(files[error.source or 0].path, error.line) for error in compiled.errors}
    return any((problem.file, problem.line) not in real for problem in program.problems)


def words(files: Sequence[File]) -> list[str]:
    return [token.text for file in files for token in tokenize(file.text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=300, help="how many tokens to delete")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--signs", action="store_true", help=f"delete only {' '.join(SIGNS)}")
    options = parser.parse_args()
    chosen = [site for site in sites() if not options.signs or site[-1].text in SIGNS]
    random.Random(options.seed).shuffle(chosen)
    counts: Counter[str] = Counter()
    kept, seconds = [], []
    for files, supplied, whole, file, token in chosen[: options.sample]:
        cut = File(file.path, f"{file.text[: token.start]} {file.text[token.end :]}".encode())
        program = LANGUAGE.build([cut if other is file else other for other in files], (), supplied)
        if not program.problems:
            continue
        where = f"{file.path}:{file.text.count(chr(10), 0, token.start) + 1} without {token.text}"
        kind = token.text if token.text in SIGNS else "other"
        counts[kind] += 1
        kept.append(min(1, usable(program) / (whole - 1)))
        if has_phantom(program, supplied):
            counts["phantom"] += 1
            print(f"phantom: {where}: {[(problem.cause, problem.message) for problem in program.problems]}", flush=True)
        start = time.perf_counter()
        repair = LANGUAGE.repair(program, (), supplied)
        seconds.append(time.perf_counter() - start)
        if repair:
            counts[f"repaired {kind}"] += 1
            if words(repair.files) != words(files):
                counts["different"] += 1
                print(
                    f"repaired differently: {where}: {[(edit.line, edit.message) for edit in repair.edits]}", flush=True
                )
    print(f"{len(kept)} do not compile. Other methods usable: {statistics.mean(kept):.0%}")
    print(f"With a phantom error: {counts['phantom']}. Repaired to other tokens than before: {counts['different']}")
    print("Repaired:", "  ".join(f"{kind} {counts[f'repaired {kind}']}/{counts[kind]}" for kind in (*SIGNS, "other")))
    print(f"Seconds for a repair: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
