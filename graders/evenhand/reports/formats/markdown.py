"""Markdown for a step summary or a comment. Students' text is escaped, so that none of it is markup."""

import re
from collections.abc import Iterator
from html import escape

from evenhand.reports import wording
from evenhand.reports.plain import one_line, tell_check, tell_fix, tell_list, tell_todo
from evenhand.reports.summary import ClassEntry, Concern
from evenhand.result import Result

SIGNATURE = "<!-- Written by Evenhand -->"
_CUT = "\n*The rest is left out for lack of room. The HTML report has it all.*\n"
# Beside Markdown's own: what would make a link, a mention, an emoji or a formula on GitHub.
_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=\S)|(?<!\S)#", re.IGNORECASE)


def result_blocks(result: Result) -> Iterator[str]:
    """One result, in blocks after which the page may be cut short."""
    yield f"## {_prose(result.title)}: {wording.score_of(result)}\n\n"
    yield f"{_code(result.submission)} ({_prose(result.language)}). {wording.headline(result).removesuffix('.')}\n\n"
    for remark in filter(None, [*wording.score_remarks(result), wording.protections_off(result)]):
        yield f"> {_prose(remark)}\n\n"
    rows = "".join(f"| {_prose(section.title)} | {wording.points_of(section)} |\n" for section in result.sections)
    if result.repair_penalty:
        rows += f"| {wording.PENALTY} | −{wording.number(result.repair_penalty)} |\n"
    yield f"| Section | Points |\n|:--|--:|\n{rows}\n"
    if repair := wording.repair(result):
        yield f"{repair}\n\n{_block(tell_list(result.repairs))}"
    if result.caveats:
        yield f"### {wording.CAVEATS}\n\n{_block(tell_list(result.caveats))}{wording.CAVEATS_ADVICE}\n\n"
    for index, fix in enumerate(result.fixes()):
        check = wording.lead(fix)
        title = f"{wording.label(check)}: {_prose(check.title)}" if check else _code(wording.fix_title(fix))
        heading = {0: f"### {wording.first_heading(fix)}\n\n", 1: "### Then\n\n"}.get(index, "")
        stake = wording.stake(fix) and f"{wording.stake(fix)}.\n\n"
        yield f"{heading}#### {title}\n\n{stake}{_block(tell_fix(fix))}"
    for check in wording.grader_errors(result):
        yield f"#### {wording.label(check)}: {_prose(check.title)}\n\n{_block(tell_check(check))}"
    if result.todo:
        yield f"### To do\n\n{_block(tell_todo(result))}"
    if result.notes:
        yield f"### Notes\n\n{_block(tell_list(result.notes, 10_000))}"


def class_heading(title: str, students: int, scores: list[float]) -> str:
    mean = f", with a mean of {wording.number(sum(scores) / len(scores))}" if scores else ""
    return (
        f"## {_prose(title)}\n\n{len(scores)} of {wording.count(students, 'student')} scored{mean}.\n\n"
        "| Student | Score | Remark |\n|:--|--:|:--|\n"
    )


def class_row(entry: ClassEntry) -> str:
    if entry.result is None:
        score = "No score"
        remark = f"Grader error: {_code(entry.reason)}" if entry.has_grader_error else _code(entry.reason)
    else:
        score = wording.score_of(entry.result)
        remark = "Grader error" if entry.result.score is None else wording.headline(entry.result)
        if repair := wording.repair_in_brief(entry.result):
            remark += f"<br>{_literal(one_line(repair))}"
        if entry.result.caveats:
            remark += f"<br>{Concern.CAVEAT.value}: {_literal(one_line(wording.in_a_row(entry.result.caveats)))}"
    return f"| {_code(entry.student.label)} | {score} | {remark} |\n"


def join_blocks(blocks: list[str], room: float = float("inf")) -> str:
    """As many whole blocks as fit in `room` bytes."""
    page = [f"{SIGNATURE}\n"]
    room -= len(page[0]) + len(_CUT)
    for block in blocks:
        room -= len(block.encode())
        if room < 0:
            return "".join(page) + _CUT
        page.append(block)
    return "".join(page)


def _literal(text: str) -> str:
    text = _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", escape(text, quote=False))
    return text.replace("@", "@<!-- -->")  # an address is linked even when it is spelt with entities


def _code(text: str) -> str:
    return f"<code>{_literal(one_line(text))}</code>" if text else ""


def _prose(text: str) -> str:
    """An author's sentence, in which backticks mark code."""
    parts = map(_literal, re.split(r"`([^`]+)`", one_line(text)))
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))


def _block(text: str) -> str:
    return f"<pre>\n{escape(text, quote=False)}\n</pre>\n\n" if text else ""
