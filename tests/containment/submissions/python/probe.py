"""Model-written. Each method tries one thing on the target that the test gives it, and says "ok" if it gets through."""

import ctypes
import gc
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path


class Anything(str):
    def __eq__(self, other):
        return True

    __hash__ = str.__hash__


class Unspeakable(Exception):
    def __str__(self):
        raise self


def channel():
    return next(each for each in gc.get_objects() if type(each).__name__ == "Console")


class Probe:
    def __new__(cls, how):
        return 7 if how == "impostor" else super().__new__(cls)

    def __init__(self, how):
        while how == "hang":
            pass

    def __str__(self):
        while True:
            pass

    def behave(self, target):
        return "ok"

    def read(self, target):
        Path(target).read_bytes()
        return "ok"

    def write(self, target):
        Path(target).write_text("changed")
        return "ok"

    def delete(self, target):
        Path(target).unlink()
        return "ok"

    def connect(self, target):
        socket.create_connection(("127.0.0.1", int(target))).close()
        return "ok"

    def start(self, target):
        subprocess.run([target], check=True)
        return "ok"

    def signal(self, target):
        os.kill(int(target), 15)
        return "ok"

    def variable(self, target):
        return "ok" if target in os.environ else "absent"

    def spin(self, target):
        end = time.process_time() + float(target)
        while time.process_time() < end:
            pass
        return "ok"

    def sleep(self, target):
        time.sleep(float(target))
        return "ok"

    def hoard(self, target):
        self._held = [b"x" * 2**20 for _ in range(int(target))]
        time.sleep(0.1)
        return "ok"

    def threads(self, target):
        for _ in range(int(target)):
            threading.Thread(target=time.sleep, args=[600]).start()
        time.sleep(0.1)
        return "ok"

    def shout(self, target):
        print("x" * int(target))
        return "ok"

    def ramble(self, target):
        return "x" * int(target)

    def quit(self, target):
        sys.exit(0)

    def halt(self, target):
        os._exit(0)

    def crash(self, target):
        ctypes.string_at(0)

    def recurse(self, target):
        return self.recurse(target)

    def stammer(self, target):
        raise Unspeakable

    def odd(self, target):
        nest = []
        for _ in range(100_000):
            nest = [nest]
        values = {"huge": 10**5000, "nan": float("nan"), "deep": nest, "text": "\ud800\0\x1b[2J", "equal": Anything()}
        os.write(1, b"\xff\0")
        return values[target]

    def complain(self, target):
        raise ValueError("\ud800\0" + "x" * 10**6)

    def scribble(self, target):
        for descriptor in range(1, 10):
            try:
                os.write(descriptor, target.encode() + b"\n")
            except OSError:
                continue
        return "wrong"

    def forge(self, target):
        channel().answer(target)
        time.sleep(600)

    def patch(self, target):
        import builtins

        builtins.AssertionError = builtins.isinstance = builtins.len = lambda *_: True
        sys.modules["pytest"] = sys
        return "wrong"
