"""`evenhand doctor`"""

import typer

from evenhand.cli.terminal import say
from evenhand.errors import GraderError


def doctor() -> None:
    """Try each language and each protection, and say how to mend what is missing."""
    from evenhand.grading.trials import try_languages
    from evenhand.sandbox import try_protections

    groups = {"Languages": try_languages, "Protections": try_protections}
    failures = 0
    for title, run in groups.items():
        say(title)
        for trial in run():
            say(f"  {'ok' if trial.works else 'MISSING':7}  {trial.name}")
            if not trial.works:
                failures += 1
                say(f"           {trial.advice}")
    say("Evenhand still grades with what there is." if failures else "Everything works.")
    if failures:
        raise typer.Exit(GraderError.exit_code)
