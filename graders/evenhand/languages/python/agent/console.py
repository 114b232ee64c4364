"""The standard streams as student code sees them, and the agent's own channel behind them."""

import io
import os
import sys


class _Output(io.BufferedIOBase):
    """Unbuffered, and proof against closing, which a second wrapper round it does when it is dropped."""

    name = "<stdout>"

    def __init__(self, descriptor: int, muted: bool) -> None:
        self.descriptor = descriptor
        self.muted = muted

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        if not self.muted:
            _write_all(self.descriptor, data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass


class _Input(io.BytesIO):
    echo: _Output | None = None

    def read1(self, size: int | None = -1, /) -> bytes:
        """A line at a time, like a terminal, which may also show it."""
        line = self.readline(size)
        if self.echo:
            _attempt(sys.stdout, "flush")
            self.echo.write(line)
        return line

    def close(self) -> None:
        pass


class Console:
    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._channel = os.dup(1)
        empty, other_end = os.pipe()
        os.close(other_end)
        os.dup2(empty, 0)
        self._marker = self.requests.readline().strip()
        self._output = _Output(self._channel, muted=False)
        self._typed = _Input()
        self.reset()

    def reset(self) -> None:
        os.dup2(self._channel, 1)
        self._stdout = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", "\n", line_buffering=True)
        self._stdin = io.TextIOWrapper(self._typed, "utf-8")
        stderr = io.TextIOWrapper(_Output(2, muted=True), "utf-8", "backslashreplace")
        for name, stream in (("stdin", self._stdin), ("stdout", self._stdout), ("stderr", stderr)):
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def type(self, text: str, *, echo: bool) -> None:
        self._typed.echo = self._output if echo else None
        if text or self._typed.getvalue():
            self._typed.truncate(self._typed.seek(0))
            self._typed.write(text.encode(errors="replace"))
            self._typed.seek(0)
            _attempt(self._stdin, "seek", 0)

    def mute(self, muted: bool) -> None:
        self._flush()
        self._output.muted = muted

    def answer(self, reply: str) -> None:
        self._flush()
        _write_all(self._channel, self._marker + reply.encode() + b"\n")

    def _flush(self) -> None:
        _attempt(self._stdout, "flush")
        if sys.stdout is not self._stdout:
            _attempt(sys.stdout, "flush")


def _attempt(stream: object, method: str, *arguments: object) -> None:
    """Student code may have closed, detached or replaced a stream."""
    try:
        getattr(stream, method)(*arguments)
    except BaseException:
        return


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
