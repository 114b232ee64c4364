"""A Dask cluster on loopback."""

import multiprocessing
from importlib.util import find_spec

import pytest

from classroom.classes import RIGHT, WRONG
from commands import write
from evenhand.classroom.batch import cluster
from evenhand.errors import GraderError, InputError


@pytest.mark.linux
@pytest.mark.skipif(not find_spec("distributed"), reason="needs Dask")
def test_a_cluster_grades_from_what_it_is_sent(desk, monkeypatch):
    # Dask leaves threads behind. In this process they would keep every later test from forking its workers.
    child = multiprocessing.get_context("fork").Process(target=grade_on_a_cluster, args=(desk, monkeypatch))
    child.start()
    child.join()
    assert child.exitcode == 0


def grade_on_a_cluster(desk, monkeypatch):
    import distributed

    desk.hand_in(ada=RIGHT, bo=WRONG)
    write(desk.submissions, {"cy.pdf": ""})
    write(
        desk.suite,
        {"conftest.py": f"assert {str(desk.suite)!r} not in __file__ or 'WORKER' not in __import__('os').environ"},
    )
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(desk.home / "dask")}
    environment = {"WORKER": "1", "EVENHAND_SANDBOX": "portable"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, env=environment, **settings) as local:
        address = local.scheduler_address
        with pytest.raises(GraderError, match="lacks some protections"):
            desk.run(scheduler=address, require_sandbox=True)
        marks = desk.run(scheduler=address)
        assert [(mark.status, mark.score) for mark in marks.values()] == [
            ("graded", 10),
            ("graded", 4),
            ("ungradable", None),
        ]
        assert "Graded without" in marks["ada"].unprotected, "which shows where it was graded"
        monkeypatch.setattr(cluster, "engine_digest", lambda: "another")
        with pytest.raises(GraderError, match="a different Evenhand"):
            desk.run(scheduler=address)
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with pytest.raises(InputError, match="Cannot reach"):
        desk.run(scheduler=address)
