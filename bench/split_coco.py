"""Split a COCO folder into the photos that the street model trains on and those it is scored on.

Every fifth photo by sorted name, starting with the first, is held back.

Usage: python bench/split_coco.py COCO OUT    (writes OUT/coco-fit and OUT/coco-held)
"""

import json
import shutil
import sys
from pathlib import Path


def main() -> None:
    source, out = Path(sys.argv[1]), Path(sys.argv[2])
    labels = json.loads((source / "instances.json").read_text(encoding="utf-8"))
    photos = sorted(labels["images"], key=lambda photo: photo["file_name"])
    for name, held in (("coco-fit", False), ("coco-held", True)):
        part = [photo for i, photo in enumerate(photos) if (i % 5 == 0) == held]
        ids = {photo["id"] for photo in part}
        (out / name / "images").mkdir(parents=True, exist_ok=True)
        for photo in part:
            shutil.copyfile(source / "images" / photo["file_name"], out / name / "images" / photo["file_name"])
        annotations = [annotation for annotation in labels["annotations"] if annotation["image_id"] in ids]
        text = json.dumps({**labels, "images": part, "annotations": annotations})
        (out / name / "instances.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
