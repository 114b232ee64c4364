"""Splits a program's output into replies (marker, bytes, newline) and what it merely printed."""

from evenhand.result import Status

HEAD = 48 * 1024
TAIL = 16 * 1024


class Frames:
    """Reads one exchange after another. The outcome never depends on how the bytes were chunked."""

    def __init__(self, marker: bytes) -> None:
        self._marker = marker
        self._unread = bytearray()
        self._in_reply = False
        self._searched = 0  # how much of the reply is known to hold no newline
        self._kept = bytearray()
        self._printed = 0

    def feed(self, chunk: bytes, output_limit: int, reply_limit: int) -> bytes | Status | None:
        """Return the reply once it is whole, or the limit that was passed, or None if more is needed."""
        unread = self._unread
        if not unread and not self._in_reply:  # the two usual cases, of thousands in a suite
            if not chunk:
                return None
            if len(chunk) <= reply_limit and chunk.startswith(self._marker) and chunk.find(b"\n") == len(chunk) - 1:
                return chunk[len(self._marker) : -1]
        unread += chunk
        if not self._in_reply:
            start = unread.find(self._marker)
            self._in_reply = start >= 0
            # The last few bytes may turn out to be the start of a marker.
            self._print(start if self._in_reply else len(unread) - len(self._marker) + 1)
            if self._printed > output_limit:
                return Status.OUTPUT_LIMIT
            if not self._in_reply:
                return None
            del unread[: len(self._marker)]
        end = unread.find(b"\n", self._searched)
        if (len(unread) if end < 0 else end) > reply_limit:
            return Status.REPLY_LIMIT
        if end < 0:
            self._searched = len(unread)
            return None
        reply = bytes(unread[:end])
        del unread[: end + 1]
        self._in_reply, self._searched = False, 0
        return reply

    def finish(self) -> None:
        """Nothing more will come, so what was held back is no marker."""
        if not self._in_reply:
            self._print(len(self._unread))

    def take_printed(self) -> str:
        """What was printed since this was last asked, without its middle if it is long."""
        if not self._printed:
            return ""
        if left_out := self._printed - len(self._kept):
            self._kept[HEAD:HEAD] = f"\n[... {left_out:,} bytes left out ...]\n".encode()
        text = self._kept.decode("utf-8", "replace").replace("\r\n", "\n")
        self._kept.clear()
        self._printed = 0
        return text

    def _print(self, count: int) -> None:
        if count > 0:
            self._printed += count
            self._kept += self._unread[:count]
            del self._unread[:count]
            del self._kept[HEAD:-TAIL]
