"""The one child process. It holds nothing that a request does not bring, so it can be replaced at any time."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streetcut.__main__ import BINARY
from streetcut._memory import Memory

ERRORS = {"input": ValueError, "missing": FileNotFoundError, "other": RuntimeError}


class Child:
    def __init__(self) -> None:
        self.memory = Memory()
        self.turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def _start(self) -> subprocess.Popen[bytes]:
        # It is in a group of its own, so that a Ctrl-C between requests leaves it running.
        handle, options = self.memory.file.fileno(), dict[str, Any]()
        if sys.platform == "win32":
            import msvcrt

            handle = msvcrt.get_osfhandle(handle)
            os.set_handle_inheritable(handle, True)
            options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            options.update(pass_fds=[handle], start_new_session=True)
        process = subprocess.Popen([BINARY, "child", str(handle)], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        weakref.finalize(self, _end, process, os.getpid())
        return process

    def ask(self, **request: object) -> dict[str, Any]:
        """Send a request, with the arrays in it, and return the answer. The caller has the turn."""
        copies = []  # which must last until the answer

        def encode(value: NDArray) -> dict[str, int]:
            copies.append(self.memory.share(value))
            return self.memory.describe(copies[-1])

        line = json.dumps(request, default=encode, allow_nan=False).encode() + b"\n"
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        answer = b""
        try:
            with contextlib.suppress(BrokenPipeError):
                while line:
                    line = line[process.stdin.write(line) :]
            while not answer.endswith(b"\n"):
                if not (more := process.stdout.read(1 << 16)):
                    raise ChildProcessError(f"streetcut's process ended with the status {process.wait()}; the next call starts another")
                answer += more
        except BaseException:
            self.stop()
            raise
        fields = json.loads(answer)
        if "error" in fields:
            raise ERRORS[fields["kind"]](fields["error"])
        return fields

    def fetch(self, answer: dict[str, Any]) -> list[NDArray]:
        """Return the arrays of an answer."""
        files = [self.memory.empty((size,), np.uint8) for size in answer["arrays"]]
        self.ask(fetch=files)
        return [np.load(io.BytesIO(file.data)) for file in files]

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            _end(process, os.getpid())

    def disown(self) -> None:
        """Let go of a process that is the parent's, after a fork."""
        if self._process:
            _end(self._process, 0)


def _end(process: subprocess.Popen[bytes], owner: int) -> None:
    assert process.stdin and process.stdout
    process.stdin.close()
    process.stdout.close()
    if owner == os.getpid():
        process.kill()
        process.wait()
    else:
        process.returncode = 0


_current: Child | None = None
_choosing = threading.RLock()
_all = weakref.WeakSet[Child]()


def current() -> Child:
    global _current
    with _choosing:
        if _current is None:
            _current = Child()
            _all.add(_current)
        return _current


@contextlib.contextmanager
def turn() -> Iterator[Child]:
    """Wait until no other thread has a request open."""
    child = current()
    with child.turn:
        yield child


def _before_fork() -> None:
    """Both sides of a fork may have arrays in the memory, so neither may use a block of it again."""
    global _current
    _choosing.acquire()
    if _current:
        _current.memory.retire()
        _current = None


def _in_fork() -> None:
    global _choosing
    _choosing = threading.RLock()
    for child in _all:
        child.disown()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=lambda: _choosing.release(), after_in_child=_in_fork)
