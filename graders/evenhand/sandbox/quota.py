"""Holds a program to its folder's quota, during calls and between them."""

import threading
import time

from evenhand.sandbox.child import Child
from evenhand.sandbox.folder import Folder

_PERIOD = 0.02


class Quota:
    """Measures what one program has written in its folder."""

    def __init__(self, child: Child, folder: Folder) -> None:
        self._child = child
        self._folder = folder
        self.is_exceeded = False
        self._measured_at = time.monotonic()
        self._watcher: threading.Thread | None = None
        self._closed = threading.Event()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._measured_at >= _PERIOD

    def measure(self) -> None:
        if self._folder.is_over_quota(self._child.deleted_sizes(self._folder.root)):
            self.is_exceeded = True
        self._measured_at = time.monotonic()

    def watch(self) -> None:
        """From now on measure between calls too, and kill the program if it passes the quota."""
        if self._watcher is None:
            self._watcher = threading.Thread(target=self._watch, daemon=True)
            self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        if self._watcher and self._watcher is not threading.current_thread():
            self._watcher.join()

    def _watch(self) -> None:
        while not self._closed.wait(_PERIOD) and self._child.popen.returncode is None:
            if self.is_due:
                self.measure()
            if self.is_exceeded:
                self._child.kill()
                return
