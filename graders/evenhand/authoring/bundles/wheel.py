"""A wheel of the Evenhand that is running. It needs no build tool, since an installed copy has no project to build."""

import base64
import hashlib
import tomllib
from importlib import metadata
from pathlib import Path

import evenhand
from evenhand.authoring.bundles.students import student_files
from evenhand.errors import GraderError
from evenhand.grading.archive import zipped
from evenhand.rubric.course import Assignment, files_under

WHEEL_NAME = f"evenhand-{evenhand.__version__}-py3-none-any.whl"
_PACKAGE = Path(evenhand.__file__).resolve().parent
_INFO = f"evenhand-{evenhand.__version__}.dist-info"
_TAGS = "Wheel-Version: 1.0\nGenerator: evenhand\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel(assignment: Assignment) -> bytes:
    """Its course is the students' part of `assignment` alone: the others may not have been handed out yet."""
    files = {
        f"evenhand/{name}": path.read_bytes()
        for name, path in files_under(_PACKAGE).items()
        if not name.startswith("course/")
    }
    files |= {f"evenhand/course/{name}": data for name, data in student_files(assignment).items()}
    about = {**(_from_checkout() or _from_installation()), "WHEEL": _TAGS}
    files |= {f"{_INFO}/{name}": text.encode() for name, text in about.items()}
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    return zipped({**files, f"{_INFO}/RECORD": "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()})


def _from_checkout() -> dict[str, str] | None:
    """An editable installation's metadata is only as new as its last `pip install`."""
    root = _PACKAGE.parents[1]
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8")).get("project", {})
    except (OSError, ValueError):
        return None
    if project.get("name") != "evenhand" or _PACKAGE.parent.name != "graders":
        return None
    groups = {"console_scripts": project["scripts"], **project["entry-points"]}
    points = [(group, name, target) for group, entries in groups.items() for name, target in entries.items()]
    licence = (root / "LICENSE").read_text("utf-8")
    return _describe(project["requires-python"], project["dependencies"], points, licence)


def _from_installation() -> dict[str, str]:
    try:
        installed = metadata.distribution("evenhand")
    except metadata.PackageNotFoundError:
        raise GraderError(
            f"The copy of Evenhand in {_PACKAGE} does not say what it depends on. Install it with pip, and try again."
        ) from None
    needs = [need for need in installed.requires or [] if "extra ==" not in need]
    points = [(point.group, point.name, point.value) for point in installed.entry_points]
    licence = installed.read_text("licenses/LICENSE") or ""
    return _describe(installed.metadata["Requires-Python"], needs, points, licence)


def _describe(python: str, needs: list[str], points: list[tuple[str, str, str]], licence: str) -> dict[str, str]:
    fields = ["Metadata-Version: 2.1", "Name: evenhand", f"Version: {evenhand.__version__}"]
    fields += [f"Requires-Python: {python}", *(f"Requires-Dist: {need}" for need in needs)]
    groups: dict[str, str] = {}
    for group, name, target in points:
        groups[group] = groups.get(group, f"[{group}]\n") + f"{name} = {target}\n"
    return {
        "METADATA": "\n".join([*fields, ""]),
        "entry_points.txt": "\n".join(groups.values()),
        "licenses/LICENSE": licence,
    }


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
