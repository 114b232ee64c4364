"""The standard streams as student code sees them, and the agent's own channel behind them."""

import gc
import io
import os
import sys
import threading

_FITS_A_PIPE = 4096  # bytes, on every system
_MOST_DESCRIPTORS = 256
_MOST_ERROR_BYTES = 1 << 16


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


class _Errors(_Output):
    """Keeps the start of what is written to it."""

    name = "<stderr>"

    def __init__(self) -> None:
        self.kept = bytearray()

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        self.kept += data[: _MOST_ERROR_BYTES - len(self.kept)]
        return len(data)


class _Input(io.BufferedIOBase):
    """Descriptor 0, proof against closing."""

    name = "<stdin>"

    def __init__(self) -> None:
        self.attach(None, 1)

    def attach(self, echo: _Output | None, buffer_size: int) -> None:
        self._echo = echo
        self._source = io.BufferedReader(io.FileIO(0, closefd=False), buffer_size)

    def read(self, size: int | None = -1, /) -> bytes:
        return self._source.read(size)

    def readline(self, size: int | None = -1, /) -> bytes:
        return self._source.readline(size)

    def peek(self, size: int = 0, /) -> bytes:
        return self._source.peek(size)

    def read1(self, size: int | None = -1, /) -> bytes:
        """A line at a time, like a terminal, which may also show it."""
        line = self.readline(size)
        if self._echo:
            _attempt(sys.stdout, "flush")
            self._echo.write(line)
        return line

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def close(self) -> None:
        pass


class Console:
    """The standard streams, shared between the requests and the student's code."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._channel = os.dup(1)
        self._empty, other_end = os.pipe()
        os.close(other_end)
        os.dup2(self._empty, 0)
        self._last_descriptor = max(self.requests.fileno(), self._channel, self._empty)
        self._marker = self.requests.readline().strip()
        self._output = _Output(self._channel, muted=False)
        self._typed = _Input()
        self._is_typing = False
        self._typist: threading.Thread | None = None
        self.reset()

    def reset(self) -> None:
        os.dup2(self._empty, 0)
        os.dup2(self._channel, 1)
        self._stdout = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", "\n", line_buffering=True)
        self._stdin = io.TextIOWrapper(self._typed, "utf-8")
        self._errors = _Errors()
        stderr = io.TextIOWrapper(self._errors, "utf-8", "backslashreplace", "\n", write_through=True)
        for name, stream in (("stdin", self._stdin), ("stdout", self._stdout), ("stderr", stderr)):
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def errors(self) -> str:
        """The start of what was written to `sys.stderr` since the last reset."""
        return self._errors.kept.decode(errors="replace")

    def type(self, text: str, *, echo: bool) -> None:
        """Put `text` in a pipe on descriptor 0, until `stop_typing`."""
        data = text.encode(errors="replace")
        os.dup2(self._empty, 0)  # or, where student code has closed it, the pipe would get that number
        reading, writing = os.pipe()
        os.dup2(reading, 0)
        os.close(reading)
        is_short = len(data) <= _FITS_A_PIPE
        # Reading no further than it must leaves the rest, as a terminal does, for code that reads in another way.
        self._typed.attach(self._output if echo else None, 1 if is_short else _FITS_A_PIPE)
        self._is_typing = True
        if is_short:
            _feed(writing, data)
        else:
            self._typist = threading.Thread(target=_feed, args=(writing, data), daemon=True)
            self._typist.start()

    def stop_typing(self) -> None:
        """Drop whatever was not read."""
        if self._is_typing:
            self._is_typing = False
            os.dup2(self._empty, 0)
            self._typed.attach(None, 1)
            _attempt(self._stdin, "read")
        if self._typist:
            _attempt(self._typist, "join", 0.1)  # it lasts longer only where student code still holds the pipe
            self._typist = None

    def _open_files(self) -> list[object]:
        """The files that student code holds, each before the one that it wraps."""
        layers = io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom, io.BufferedReader, io.FileIO
        streams = [held for held in gc.get_objects() if issubclass(type(held), layers)]
        own = self.requests, self.requests.raw, self._stdin, self._stdout
        theirs = [stream for stream in streams if not any(stream is ours for ours in own)]
        return [stream for layer in layers for stream in theirs if issubclass(type(stream), layer)]

    def flush_files(self) -> None:
        """What the end of a program does."""
        self._flush()
        for stream in self._open_files():
            _attempt(stream, "flush")

    def close_files(self) -> None:
        """A file that was dropped later would close a descriptor that is another's by then."""
        os.dup2(self._empty, 1)  # what an earlier check left unflushed is not printed in this one
        for stream in self._open_files():
            _attempt(stream, "close")
        os.closerange(self._last_descriptor + 1, _MOST_DESCRIPTORS)
        os.dup2(self._empty, 0)
        self._typed.attach(None, 1)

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


def _feed(descriptor: int, data: bytes) -> None:
    try:
        with io.FileIO(descriptor, "w") as pipe:
            rest = memoryview(data)
            while rest:
                rest = rest[pipe.write(rest) :]
    except OSError:  # the program ended without reading it all
        return


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
