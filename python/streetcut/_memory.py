"""Arrays in a file without a name, which the child process maps too."""

import ctypes
import io
import mmap
import os
import sys
import tempfile
import threading
import weakref
from collections import defaultdict
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import DTypeLike, NDArray

SMALLEST = 1 << 16  # which every system can map at any multiple
SPARE = 4  # free blocks of one capacity that keep their pages


def _nameless_file() -> io.FileIO:
    if sys.platform != "linux":
        return tempfile.TemporaryFile(buffering=0)
    # A memfd is not limited by the size of /dev/shm, which is 64 MB in Docker. Portable Pythons lack os.memfd_create.
    close_on_exec = 1
    if (descriptor := ctypes.CDLL(None, use_errno=True).memfd_create(b"streetcut", close_on_exec)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return io.FileIO(descriptor, "r+")


@dataclass(frozen=True)
class Block:
    offset: int
    pages: mmap.mmap

    def empty(self) -> None:
        if sys.platform == "linux":
            self.pages.madvise(mmap.MADV_REMOVE)


class Memory:
    """Lends out blocks. One is free again when the last array on it has gone."""

    def __init__(self) -> None:
        self.file = _nameless_file()
        self.retired = False
        self._length = 0
        self._growing = threading.Lock()
        self._free: defaultdict[int, list[Block]] = defaultdict(list)
        self._lent: dict[int, Block] = {}  # by address
        weakref.finalize(self, self.file.close)

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray:
        size = prod(shape) * np.dtype(dtype).itemsize
        capacity = max(SMALLEST, 1 << (size - 1).bit_length())  # pages that are never touched take no memory
        with self._growing:
            block = self._free[capacity].pop() if self._free[capacity] else self._grow(capacity)
        whole = np.frombuffer(block.pages, np.uint8)
        self._lent[whole.ctypes.data] = block
        weakref.finalize(whole, Memory._take_back, weakref.ref(self), whole.ctypes.data).atexit = False
        return whole[:size].view(dtype).reshape(shape)

    def _grow(self, capacity: int) -> Block:
        offset, self._length = self._length, self._length + capacity
        self.file.truncate(self._length)
        return Block(offset, mmap.mmap(self.file.fileno(), capacity, offset=offset, trackfd=False))

    @staticmethod
    def _take_back(memory: weakref.ref[Memory], address: int) -> None:
        if (self := memory()) is None:
            return
        block = self._lent.pop(address)
        if self.retired:
            return
        free = self._free[len(block.pages)]
        if len(free) >= SPARE:
            block.empty()
            free.insert(0, block)
        else:
            free.append(block)

    def retire(self) -> None:
        """Give up the free blocks, and never lend those again that are out: a forked process may still read them."""
        with self._growing:
            self.retired = True
            free, self._free = self._free, defaultdict(list)
        for blocks in free.values():
            for block in blocks:
                block.empty()

    def private(self, array: NDArray) -> NDArray:
        """Return a lent array through a mapping of its own, so that what is written to it stays in this process."""
        block = self._lent[array.ctypes.data]
        pages = mmap.mmap(self.file.fileno(), array.nbytes, access=mmap.ACCESS_COPY, offset=block.offset, trackfd=False)
        weakref.finalize(pages, lambda lent: None, array).atexit = False
        return np.frombuffer(pages, array.dtype).reshape(array.shape)

    def copy(self, array: NDArray) -> NDArray:
        shared = self.empty(array.shape, array.dtype)
        shared[...] = array
        return shared

    def share(self, array: NDArray) -> NDArray:
        """Return an array that the child can read: this one, or else a copy."""
        return array if array.flags.c_contiguous and array.ctypes.data in self._lent else self.copy(array)

    def describe(self, array: NDArray) -> dict[str, int]:
        block = self._lent[array.ctypes.data]
        return {"offset": block.offset, "capacity": len(block.pages), "size": array.nbytes}
