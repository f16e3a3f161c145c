"""Write the small and large inputs of feature_tables.py.

Usage: feature_inputs.py PHOTOS FOLDER    (PHOTOS is the image_2 of a data set in KITTI's layout)
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from crf_peer import make


def main() -> None:
    photos, out = sorted(Path(sys.argv[1]).iterdir()), Path(sys.argv[2])
    mosaic = Image.new("RGB", (1242, 5 * 375))
    for i in range(5):
        mosaic.paste(Image.open(photos[-1 - i % len(photos)]), (0, 375 * i))
    mosaic.save(out / "mosaic.jpg", quality=90)
    street = Image.open(photos[-1]).crop((371, 0, 871, 375))
    for size in ((160, 120), (2530, 1897), (8000, 6000)):
        street.resize(size, Image.Resampling.BICUBIC).save(out / f"{size[0]}.jpg", quality=90)
    for labels in (2, 15, 150):
        (out / f"labels-{labels}").mkdir()
        make(str(photos[-1]), (640, 480), labels, out / f"labels-{labels}")
        np.save(out / f"labels-{labels}/unary.npy", np.exp(-np.load(out / f"labels-{labels}/unary.npy")))
    for count in (50, 500):
        for i in range(count):
            stem = photos[i % len(photos)].stem
            for part in ("image_2", "semantic", "instance"):
                source, folder = next((photos[0].parent.parent / part).glob(stem + ".*")), out / f"set-{count}" / "val" / part
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / f"{i}{source.suffix}")
        shutil.make_archive(str(out / f"set-{count}"), "zip", out / f"set-{count}")


if __name__ == "__main__":
    main()
