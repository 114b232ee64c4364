"""Grading on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module

from evenhand.classroom.batch.incremental import engine_digest
from evenhand.errors import GraderError, InputError
from evenhand.languages import language_named
from evenhand.languages.base import Environment
from evenhand.sandbox import protections

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 120


@contextmanager
def open_cluster(address: str, libraries: tuple[str, ...], *, sandboxed: bool) -> Iterator[tuple[Executor, int]]:
    """An executor for the scheduler at `address`, and how many workers it has. They may have to be `sandboxed`."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise GraderError("--scheduler needs Dask. Install Evenhand with its extra, `dask`.") from None
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address} ({error}). Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
            workers = client.run(_describe, libraries)
        except Exception as error:
            raise GraderError(
                f"The cluster at {address} has no worker, or one without Evenhand ({type(error).__name__}: {error})."
            ) from error
        ours = engine_digest()
        for worker, (digest, in_force, has_libraries) in workers.items():
            if digest != ours:
                raise GraderError(f"The worker {worker} has a different Evenhand. Install this very one on each.")
            if not has_libraries:
                raise GraderError(
                    f"The worker {worker} lacks one of the rubric's libraries ({', '.join(libraries)}). "
                    "Install them on each."
                )
            if sandboxed and not all(in_force.values()):
                raise GraderError(
                    f"--require-sandbox was given, but the worker {worker} lacks some protections. "
                    "Run `evenhand doctor` there."
                )
        yield client.get_executor(pure=False), len(workers)


def _describe(libraries: tuple[str, ...]) -> tuple[str, dict[str, bool], bool]:
    python = language_named("python").within(Environment(packages=libraries))
    return engine_digest(), protections(), python.toolchain() is not None
