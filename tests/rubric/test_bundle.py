import pytest

from evenhand.errors import InputError
from evenhand.grading.archive import zipped
from evenhand.rubric.bundle import BUNDLE_MANIFEST, unpack_bundle
from evenhand.rubric.course import find_course


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_changed_copy_in_the_cache_is_restored(own_cache):
    bundle = zipped({BUNDLE_MANIFEST: b'{"schema": 1}', "suite.py": b"original"})
    suite = unpack_bundle(bundle, "it") / "suite.py"
    suite.write_text("")
    unpack_bundle(bundle, "it")
    assert suite.read_text() == "original"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not a bundle"),
        (b"<html>Please sign in</html>", "not a bundle"),
        (zipped({"Card.java": b""}), "not a bundle"),
        (zipped({BUNDLE_MANIFEST: b'{"schema": 1}', "../outside.py": b""}), "damaged"),
        (zipped({BUNDLE_MANIFEST: b'{"schema": 2}'}), "newer Evenhand"),
    ],
    ids=["empty", "page", "other zip", "path outside", "newer"],
)
def test_a_bad_bundle_is_refused_whole(tmp_path, own_cache, content, said):
    (tmp_path / "bad.zip").write_bytes(content)
    with pytest.raises(InputError, match=said):
        find_course(tmp_path / "bad.zip")
    assert not list(own_cache.rglob("*.*"))
