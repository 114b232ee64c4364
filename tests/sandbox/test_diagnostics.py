import sys

from evenhand.sandbox import diagnose_protections, protections

NEED_LINUX = {
    "Private files cannot be read",
    "Files outside its own folders cannot be changed",
    "The network is out of reach",
    "Programs cannot be started",
    "Other processes cannot be signalled",
}


def test_diagnostics_find_exactly_what_is_missing(either_path):
    diagnostics = diagnose_protections()
    failed = {diagnostic.name: diagnostic.advice for diagnostic in diagnostics if not diagnostic.works}
    assert len(diagnostics) == 14
    assert set(failed) == (NEED_LINUX if either_path == "portable" else set())
    assert all(("Unset it" if sys.platform == "linux" else "Only Linux") in advice for advice in failed.values())
    assert set(protections().values()) == {either_path == "linux"}
