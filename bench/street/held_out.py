"""Write the photos that training left out, in KITTI's layout, for `streetcut tune`.

Usage: python -m street.held_out DATA WORK    (writes WORK/held-out/SET)
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from street import labels as L
from street import sets

# Whatever is known to be no object is written as road, so that an instance on it counts as wrong.
LABEL_IDS = np.where(L.IS_BACKGROUND, L.CLASSES[L.ROAD][3], 0).astype(np.uint8)
LABEL_IDS[: len(L.CLASSES)] = [label_id for *_, label_id in L.CLASSES]


def write(photo: sets.Photo, folder: Path, name: str) -> None:
    ids = LABEL_IDS[photo.labels]
    pictures = {"image_2": photo.rgb[..., ::-1], "semantic": ids, "instance": ids.astype(np.uint16) * 256 + photo.owners * (ids > 0)}
    for part, picture in pictures.items():
        (folder / part).mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / part / f"{name}.png"), picture)


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    for name in ("cityscapes", "kitti", "labelme", "coco-fit", *sets.BOXED):
        for i, photo in enumerate(sets.load(data, name, work / "objects", held_out=True)):
            write(photo, work / "held-out" / name, f"{i:03}")
