"""Shares the photos among a few processes, as one alone leaves the GPU waiting."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import torch

from street import sets
from street.network import DEVICE

Labeller = Callable[[sets.Photo], None]
PROCESSES = 8 if DEVICE == "cuda" else 1


def label_shard(shard: int, make: Callable[[], Labeller], data: Path, out: Path) -> None:
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.set_default_device(DEVICE)
    torch.backends.cuda.enable_cudnn_sdp(False)  # which plans anew for every size of photo
    with torch.inference_mode():
        label = make()
        for name in sets.BOXED:
            for stem, read in list(sets.readers(data, name))[shard::PROCESSES]:
                if not (out / name / f"{stem}.png").exists():
                    photo = read()
                    label(photo)
                    sets.save(photo, out / name, stem)


def label_all(make: Callable[[], Labeller], data: Path, out: Path) -> None:
    """Label the photos with boxes that are not yet in out."""
    with ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn")) as pool:
        for shard in [pool.submit(label_shard, i, make, data, out) for i in range(PROCESSES)]:
            shard.result()
