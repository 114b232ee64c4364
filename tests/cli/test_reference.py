"""docs/reference.md and docs/result.schema.json say what the code does. To renew the schema, run this file."""

import json
import re
from pathlib import Path

import jsonschema
import typer.main

from evenhand.cli import app
from evenhand.result import Result, Status

DOCS = Path(__file__).resolve().parents[2] / "docs"
SCHEMA = DOCS / "result.schema.json"


def current_schema():
    schema = Result.model_json_schema()
    schema["required"].insert(0, "schema")  # the model has a default for it, but a file must say it
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def section(title):
    found = re.search(
        rf"^#+ {re.escape(title)}\n(.*?)(?=^## |\Z)", (DOCS / "reference.md").read_text("utf-8"), re.M | re.S
    )
    assert found, f"docs/reference.md has no section on {title}"
    return found[1]


def test_the_schema_is_current():
    assert json.loads(SCHEMA.read_bytes()) == current_schema(), "Run: python tests/cli/test_reference.py"


def test_results_fit_the_schema_and_a_damaged_one_does_not():
    from reports import results

    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_bytes()))
    validator.check_schema(validator.schema)
    for make in (
        results.partly_right,
        results.not_compiling,
        results.incomplete,
        results.grader_error,
        results.hostile,
    ):
        data = json.loads(make().to_json())
        validator.validate(data)
    assert not validator.is_valid(data | {"score": "12"})
    assert not validator.is_valid(data | {"schema": 2})


def test_the_reference_has_every_command_and_flag_and_no_other():
    for name, command in typer.main.get_command(app).commands.items():
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"}
        first_cells = re.findall(r"^\| (`.*?`) \|", section(f"evenhand {name}"), re.M)
        assert set(re.findall(r"`(--?[\w-]+)", " ".join(first_cells))) == flags, name


def test_the_reference_has_every_field_and_status():
    schema = current_schema()
    fields = {name for model in (schema, *schema["$defs"].values()) for name in model.get("properties", ())}
    named = set(re.findall(r"`(\w+)`", section("result.json")))
    assert (fields | {each.value for each in Status}) - named == set()


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(current_schema(), indent=1) + "\n", "utf-8")
