"""Stock checks on doc comments and conventions."""

from fractions import Fraction

from evenhand.grading.stock.findings import demand_none, require_some_work
from evenhand.grading.work import LoadedSubmission
from evenhand.rubric.model import Stock


def doc_comments(loaded: LoadedSubmission, stock: Stock) -> None:
    require_some_work(loaded.binding)
    documented = loaded.style.documented
    findings = [finding for _, finding in documented if finding]
    if findings:
        credit = sum((credit for credit, _ in documented), Fraction(0)) / len(documented)
        demand_none(
            findings, f"{len(findings)} of {len(documented)} doc comments are missing or incomplete.", credit=credit
        )


def conventions(loaded: LoadedSubmission, stock: Stock) -> None:
    """Each rule has an equal share."""
    require_some_work(loaded.binding)
    style = loaded.binding.rubric.style
    broken = [found for rule in style.rules if len(found := loaded.style.breaches.get(rule, [])) > style.tolerance]
    findings = [finding for found in broken for finding in found]
    credit = 1 - Fraction(len(broken), len(style.rules))
    demand_none(findings, f"{len(findings)} places depart from the conventions.", credit=credit)
