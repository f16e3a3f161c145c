"""The dense CRF's inputs, and pydensecrf on them.

Usage: crf_peer.py make PHOTO WIDTH HEIGHT LABELS FOLDER
       crf_peer.py solve FOLDER w,sxy,srgb
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image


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


def solve(folder: Path, bilateral: list[float]) -> None:
    """Time five iterations, and compare the labels with streetcut's."""
    import pydensecrf.densecrf as dcrf

    photo, unary = np.array(Image.open(folder / "photo.png")), np.load(folder / "unary.npy")
    labels, height, width = unary.shape
    start = time.perf_counter()
    crf = dcrf.DenseCRF2D(width, height, labels)
    crf.setUnaryEnergy(unary.reshape(labels, -1))
    crf.addPairwiseGaussian(sxy=3, compat=3)
    crf.addPairwiseBilateral(sxy=bilateral[1], srgb=bilateral[2], rgbim=photo, compat=bilateral[0])
    result = np.argmax(crf.inference(5), axis=0)
    seconds = time.perf_counter() - start
    ours = np.asarray(Image.open(folder / "labels.png")).ravel()
    print(json.dumps({"seconds": seconds, "same": float(np.mean(ours == result))}))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(sys.argv[2], (int(sys.argv[3]), int(sys.argv[4])), int(sys.argv[5]), Path(sys.argv[6]))
    else:
        solve(Path(sys.argv[2]), [float(number) for number in sys.argv[3].split(",")])
