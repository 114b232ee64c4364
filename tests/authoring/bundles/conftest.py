import pytest


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """A cache for this test alone, since bundles are unpacked there."""
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
