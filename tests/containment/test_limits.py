"""Limits, as a submission meets them in the real command."""

import pytest

from commands import LANGUAGES
from containment.probing import call, copy_probe, graded, make_course, outcomes, statuses

SMALL = "cpu_seconds = 0.6, wall_seconds = 0.5, memory_mb = 160, threads = 8, output_mb = 0.1, reply_mb = 0.2"
PROGRAM = 'classes.Show.kind = "program"'
SHOWS = {
    "java": """public class Show { public static void main(String[] args) throws Exception {
        var keyboard = new java.util.Scanner(System.in);
        for (String step : args) {
            switch (step) {
                case "pause" -> Thread.sleep(100);
                case "enter" -> { System.out.print("Press Enter"); keyboard.nextLine(); }
                case "number" -> Integer.parseInt(keyboard.nextLine());
                case "count" -> { int n = 0; for (; keyboard.hasNextLine(); n++) keyboard.nextLine(); step = "" + n; }
                default -> { }
            }
            System.out.println(step);
        }
    } }""",
    "python": """import sys, time
for step in sys.argv[1:]:
    if step == "pause": time.sleep(0.1)
    if step == "enter": input("Press Enter")
    if step == "number": int(input())
    print(len(sys.stdin.readlines()) if step == "count" else step)
""",
}
PAIR = "classes.Stuck.members = ['int one()']\nclasses.Sound.members = ['int one()']"
STUCK_AT_LOAD = {
    "Stuck.java": "class Stuck { static { while (Math.random() < 2) { } } int one() { return 1; } }",
    "Sound.java": "class Sound { int one() { return 1; } }",
    "stuck.py": "import queue\nONE = queue.Queue().get()\nclass Stuck:\n    def one(self): return ONE\n",
    "sound.py": "class Sound:\n    def one(self): return 1\n",
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("path", [pytest.param("linux", marks=pytest.mark.linux), "portable"])
def test_each_limit_is_the_rubrics_and_fails_its_own_check(tmp_path, language, path):
    cases = {
        "thread_limit": (call("threads", 20), "started more than 8 threads"),
        "output_limit": (call("shout", 150_000), "printed more than 0.1 MB"),
        "reply_limit": (call("ramble", 300_000), "gave an answer of more than 0.2 MB"),
        "memory_limit": (call("hoard", 200), "used more than 160 MB of memory"),
        "wall_limit": (call("sleep", 600), "waited longer than the limit of 0.5 s"),
        "cpu_limit": ("str(work.Probe(''))", "did not finish within 0.6 s of work"),
        "passed": (call("behave"), ""),
    }
    make_course(tmp_path, {name: body for name, (body, _) in cases.items()}, SMALL)
    copy_probe(language, tmp_path)

    result, _ = graded(tmp_path, env={"EVENHAND_SANDBOX": path})

    assert statuses(result) == {name: name for name in cases}
    assert all(words in outcomes(result)[name].message for name, (_, words) in cases.items())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_hang_is_cut_short_and_blocked_but_costs_slow_code_nothing(tmp_path, language):
    hangs = dict.fromkeys(["first", "second", "third", "fourth"], "str(work.Probe(''))")
    slow = {"slow_work": call("spin", 0.25), "slow_pause": call("sleep", 0.25)}
    make_course(tmp_path, hangs | slow | {"new": "work.Probe('hang')"}, SMALL)
    copy_probe(language, tmp_path)

    result, _ = graded(tmp_path)

    assert list(statuses(result).values()) == [*["cpu_limit"] * 3, "blocked", "passed", "passed", "cpu_limit"]
    assert "given less time" in outcomes(result)["second"].message
    assert outcomes(result)["new"].message.startswith("The Probe constructor did not finish")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_class_that_never_loads_takes_no_other_with_it(tmp_path, language):
    checks = {name: f"assert work.{name.title()}().one() == 1" for name in ("stuck", "sound")}
    make_course(tmp_path, checks, SMALL, PAIR)
    (tmp_path / "work").mkdir()
    for name, text in STUCK_AT_LOAD.items():
        (tmp_path / "work" / name).write_text(text)

    result, _ = graded(tmp_path, "--language", language)

    assert statuses(result) == {"stuck": "cpu_limit" if language == "java" else "wall_limit", "sound": "passed"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_program_may_pause_or_wait_for_enter(tmp_path, language):
    checks = {
        "pauses": r"assert run(work.Show, *['pause'] * 8).text == 'pause\n' * 8",
        "enter": r"assert run(work.Show, 'a', 'enter', 'b').text == 'a\nPress Enter\nenter\nb\n'",
        "no_input_is_made_up": r"assert run(work.Show, 'count').text == '0\n'",
        "wants_more": "raise run(work.Show, 'number').fault",
        "pauses_for_ever": "raise run(work.Show, *['pause'] * 1000).fault",
    }
    make_course(tmp_path, checks, "wall_seconds = 0.3", PROGRAM)
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / {"java": "Show.java", "python": "show.py"}[language]).write_text(SHOWS[language])

    result, _ = graded(tmp_path)

    assert list(statuses(result).values()) == ["passed", "passed", "passed", "exception", "wall_limit"]
    assert ("EOFError" if language == "python" else "NoSuchElement") in outcomes(result)["wants_more"].message
