"""The dense CRF's inputs, and one script that runs on pydensecrf or on streetcut.

Usage: crf_peer.py make PHOTO WIDTH HEIGHT LABELS FOLDER
       crf_peer.py solve FOLDER PACKAGE CASE w,sxy,srgb REPEATS
"""

import importlib
import json
import resource
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from measure import warm_median

SLICES = 16  # that a photo is cut into, to stand for a volume


def make(source: str, size: tuple[int, int], labels: int, folder: Path) -> None:
    """Write a photo, and energies like a weak network's: regions that roughly follow colour, with noise."""
    photo = Image.open(source).convert("RGB").resize(size, Image.Resampling.LANCZOS)
    photo.save(folder / "photo.png", compress_level=1)
    random = np.random.default_rng(0)
    coarse = (size[0] // 8, size[1] // 8)
    colours = np.asarray(photo.resize(coarse), np.float32) / 64
    logits = np.empty((labels, size[1], size[0]), np.float32)
    for label in range(labels):
        region = Image.fromarray(random.normal(0, 2, (4, 8)).astype(np.float32)).resize(coarse, Image.Resampling.BICUBIC)
        score = np.asarray(region) + (colours - 2) @ random.normal(0, 0.7, 3) + random.normal(0, 1, colours.shape[:2])
        logits[label] = np.asarray(Image.fromarray(score.astype(np.float32)).resize(size, Image.Resampling.BILINEAR))
    logits -= np.log(np.exp(logits).sum(0))
    np.save(folder / "unary.npy", np.negative(logits, out=logits))


def job(folder: Path, package: str, case: str, weight: float, sxy: float, srgb: float) -> Callable[[], np.ndarray]:
    """Return what sets a CRF up and runs five iterations."""
    dcrf, utils = (importlib.import_module(f"{package}.{name}") for name in ("densecrf", "utils"))
    photo, unary = np.array(Image.open(folder / "photo.png")), np.load(folder / "unary.npy")
    labels, height, width = unary.shape
    spatial, bilateral, compat = None, None, weight
    if case == "depth":  # a made-up one, of 16 bits
        depth = 20 * np.asarray(Image.fromarray(photo).convert("L").reduce(16).resize((width, height)), np.uint16)
        bilateral = utils.create_pairwise_bilateral((sxy, sxy), (srgb, srgb, srgb, 400), np.dstack([photo, depth]), 2)
    elif case == "volume":
        volume = photo[..., 1].reshape(SLICES, -1, width)
        spatial = utils.create_pairwise_gaussian((3, 3, 3), volume.shape)
        bilateral = utils.create_pairwise_bilateral((sxy, sxy, sxy), srgb, volume)
    elif case == "matrix":
        compat = (weight * np.minimum(np.abs(np.subtract.outer(range(labels), range(labels))) / 2, 1)).astype(np.float32)

    def solve() -> np.ndarray:
        crf = dcrf.DenseCRF(width * height, labels) if case == "volume" else dcrf.DenseCRF2D(width, height, labels)
        crf.setUnaryEnergy(unary.reshape(labels, -1))
        crf.addPairwiseGaussian(sxy=3, compat=3) if spatial is None else crf.addPairwiseEnergy(spatial, 3)
        crf.addPairwiseBilateral(sxy, srgb, photo, compat) if bilateral is None else crf.addPairwiseEnergy(bilateral, compat)
        return np.asarray(crf.inference(5))

    return solve


def peak_megabytes() -> float:
    """Return this process's peak, and that of what its children do not share with it."""
    total = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for pid in "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children")).split():
        status = {line.split()[0]: line.split()[1:] for line in Path(f"/proc/{pid}/status").read_text().splitlines()}
        total += int(status["VmHWM:"][0]) - int(status["RssShmem:"][0])
    return total / 1024


def measure(folder: Path, package: str, solve: Callable[[], np.ndarray], repeats: int) -> None:
    """Time a warm loop, and save the labels. With no repeats it solves only once."""
    seconds = warm_median(solve, repeats) if repeats else 0
    marginals = solve()
    report = {"seconds": seconds, "megabytes": peak_megabytes()}
    (folder / f"{package}.labels").write_bytes(np.argmax(marginals, axis=0).astype(np.uint8).tobytes())
    print(json.dumps(report))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(sys.argv[2], (int(sys.argv[3]), int(sys.argv[4])), int(sys.argv[5]), Path(sys.argv[6]))
    else:
        inputs, name, kind, kernel, count = Path(sys.argv[2]), *sys.argv[3:]
        measure(inputs, name, job(inputs, name, kind, *map(float, kernel.split(","))), int(count))
