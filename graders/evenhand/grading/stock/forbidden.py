"""The stock check on imports, classes and calls that the task rules out."""

from evenhand.grading.stock.findings import demand_none, require_some_work
from evenhand.grading.work import LoadedSubmission
from evenhand.result import Finding
from evenhand.rubric.model import Stock


def forbidden(loaded: LoadedSubmission, stock: Stock) -> None:
    binding = loaded.binding
    require_some_work(binding)
    supplied = {found.name for found in binding.program.supplied}
    uses = set(binding.language.forbidden_uses(binding.program.files, stock.names, supplied))
    findings = [
        Finding(message=f"This line uses {use.name}, which the task does not allow.", file=use.file, line=use.line)
        for use in sorted(uses, key=lambda use: (use.file, use.line, use.name))
    ]
    names = ", ".join(sorted({use.name for use in uses}))
    demand_none(findings, f"Your code uses {names}, which the task does not allow.")
