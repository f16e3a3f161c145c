"""The child process under threads, forks, signals and exits."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import streetcut.densecrf as dcrf
from streetcut import _child

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks, and reads /proc")


def favouring(label):
    crf, unary = dcrf.DenseCRF2D(400, 300, 4), np.ones((4, 120_000), np.float32)
    unary[label] = 0
    crf.setUnaryEnergy(unary)
    crf.addPairwiseGaussian(3, 3)
    return crf


def winner(q):
    (label,) = np.unique(np.argmax(q, 0))
    return label


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: winner(favouring(i % 4).inference(1)), range(24))) == [0, 1, 2, 3] * 6


@pytest.mark.filterwarnings("ignore:.*fork")
def test_both_sides_of_a_fork_keep_their_arrays():
    context, crf, q = multiprocessing.get_context("fork"), favouring(1), favouring(2).inference(1)
    changed = favouring(3).inference(1)
    reused, answers = context.Event(), context.SimpleQueue()

    def work():
        reused.wait()
        changed[...] = 0
        answers.put([winner(crf.inference(1)), winner(q), winner(favouring(0).inference(1))])

    worker = context.Process(target=work)
    worker.start()
    assert winner(crf.inference(1)) == 1
    crf = q = None
    assert [winner(favouring(3).inference(1)) for _ in range(3)] == [3] * 3
    reused.set()
    worker.join()
    assert worker.exitcode == 0 and answers.get() == [1, 2, 0] and winner(changed) == 3


@pytest.mark.parametrize("error", [KeyboardInterrupt, ChildProcessError])
def test_a_solve_that_is_stopped_raises_and_the_next_works(error):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a shell's background job starts without
    crf = favouring(2)
    crf.inference(1)
    process = _child.current()._process
    threading.Timer(0.2, lambda: os.kill(os.getpid(), signal.SIGINT) if error is KeyboardInterrupt else process.kill()).start()
    with pytest.raises(error):
        crf.inference(10**9)
    assert process.poll() is not None
    assert winner(crf.inference(1)) == 2


def test_a_loop_uses_the_same_memory_again():
    sizes = []
    for _ in range(8):
        favouring(0).inference(1)
        sizes.append(os.fstat(_child.current().memory.file.fileno()).st_size)
    assert sizes[-1] == sizes[0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_frees_all_but_what_is_kept():
    kept, memory = favouring(0).inference(1), _child.current().memory
    dcrf.DenseCRF(3_000_000, 2).inference(0)
    if not (pid := os.fork()):
        os._exit(0)
    os.waitpid(pid, 0)
    assert os.fstat(memory.file.fileno()).st_blocks * 512 < 4 * kept.nbytes and winner(kept) == 0


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("ending", ["pass", "threading.Timer(0.2, os.kill, (os.getpid(), 9)).start(); crf.inference(10**9)"])
def test_nothing_is_left_behind(tmp_path, ending):
    script = f"""
import os, threading, streetcut.densecrf as dcrf, streetcut._child
crf = dcrf.DenseCRF(9, 2)
crf.inference(1)
print(streetcut._child.current()._process.pid, flush=True)
{ending}"""
    environment = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-X", "dev", "-c", script], cwd=tmp_path, env=environment, capture_output=True, timeout=60)
    deadline = time.monotonic() + 60
    while running(int(ended.stdout)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert not ended.stderr and not list(tmp_path.iterdir())
