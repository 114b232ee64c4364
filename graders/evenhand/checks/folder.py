"""The files in a check's working folder."""

from collections.abc import Iterator, MutableMapping
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from evenhand.grading.work import Work, loaded_from
from evenhand.proxy.call import Call
from evenhand.proxy.client.files import file_names
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import Main, ReadFile, WriteFile
from evenhand.proxy.session import Session


class Files(MutableMapping[str, str]):
    """The text of each file, by its name. Reading one that is not there is the student's failure."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __getitem__(self, name: str) -> str:
        session = self._session
        run, call = session.focus, Call(ReadFile(name=_within_folder(name)), name)
        if run is None or not isinstance(run.request, Main):
            return str(session.ask(call))
        # A run that stopped early is the reason for whatever is wrong with its files, unless the check expected that.
        stopped = None if run.ending_is_read else session.cut_short
        try:
            text = session.ask(call)
        except Fault as fault:
            # The record forgets a run that left no files, but a reproduction needs it.
            raise replace(stopped) if stopped else replace(fault, calls=[*run.before, run, call]) from None
        if stopped:
            session.focus = run
        return str(text)

    def __setitem__(self, name: str, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"A file takes text, not {type(text).__name__}. Put other files into data/.")
        self._write(name, text)

    def __delitem__(self, name: str) -> None:
        self._write(name, None)

    def __iter__(self) -> Iterator[str]:
        assert self._session.agent.folder
        return iter(file_names(self._session.agent.folder))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and _within_folder(name) in list(self)

    def __repr__(self) -> str:
        return f"a folder with {', '.join(self) or 'no files'}"

    # A mapping's own versions of these three wait for a KeyError.
    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def pop(self, name: str, *default: Any) -> Any:
        text = self.get(name, *default) if default else self[name]
        del self[name]
        return text

    def setdefault(self, name: str, default: str = "") -> str:
        if name not in self:
            self[name] = default
        return self[name]

    def _write(self, name: str, text: str | None) -> None:
        request = WriteFile(name=_within_folder(name), text=text)
        self._session.ask(Call(request, f"Writing {name}", is_query=False, returns=False))


def files(work: Work) -> MutableMapping[str, str]:
    """The files in this check's working folder, as a mapping from their names to their text, to read and to write."""
    if not isinstance(work, Work):
        raise TypeError('`files` takes `work`, as in files(work)["out.txt"].')
    return Files(loaded_from(work).session)


def _within_folder(name: str) -> str:
    path = PurePosixPath(name)
    if not path.parts or ".." in path.parts or "\\" in str(name) or PureWindowsPath(name).anchor:
        raise ValueError(f"'{name}' is no name within the working folder. Write it like out.txt or reports/out.txt.")
    return str(path)
