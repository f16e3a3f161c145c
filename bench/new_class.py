"""Teach streetcut a class of COCO from ten clicked photos, as its labelling page would, and score the model.

The clicks are simulated from COCO's masks. The model is scored on the other photos that have the class.

Usage: python bench/new_class.py STREETCUT COCO KITTI_VAL [CLASS ...]
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pycocotools.coco import COCO
from scipy.ndimage import distance_transform_edt

from measure import heading, row
from server import Server

Mask = NDArray[np.bool_]
CLICKED_PHOTOS, GOOD_ENOUGH, MOST_CLICKS, READINGS = 10, 0.8, 4, 3


def iou(a: Mask, b: Mask) -> float:
    return int((a & b).sum()) / max(int((a | b).sum()), 1)


def deepest(mask: Mask) -> tuple[float, dict[str, int]]:
    """Return how far inside a mask its innermost pixel lies, and that pixel."""
    depth = distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    y, x = np.unravel_index(depth.argmax(), depth.shape)
    return float(depth.max()), {"x": int(x), "y": int(y)}


@dataclass
class Clicker:
    """Clicks each object's middle, tries the other readings, and clicks the worst error until the mask is good enough."""

    server: Server
    name: str
    clicks: int = 0
    ious: list[float] = field(default_factory=list)

    def ask(self, photo: str, **prompt: object) -> Mask:
        state = self.server.call(f"photos/{photo}/edits", {"action": "click", "class": self.name, **prompt})
        owners = np.array(Image.open(BytesIO(self.server.fetch(f"photos/{photo}/files/instances.png"))))
        mask: Mask = owners == state["issued"]
        return mask

    def outline(self, photo: str, truth: Mask) -> None:
        clicks: list[dict[str, int]] = [deepest(truth)[1]]
        masks = [self.ask(photo, clicks=clicks)]
        while len(masks) < READINGS and iou(masks[-1], truth) < GOOD_ENOUGH:
            masks.append(self.ask(photo, clicks=clicks, reading=len(masks), refine=True))
        reading = max(range(len(masks)), key=lambda i: iou(masks[i], truth))
        mask = self.ask(photo, clicks=clicks, reading=reading, refine=True)
        while len(clicks) < MOST_CLICKS and iou(mask, truth) < GOOD_ENOUGH:
            (missed, inside), (extra, outside) = deepest(truth & ~mask), deepest(mask & ~truth)
            clicks.append(inside if missed >= extra else {**outside, "outside": True})
            mask = self.ask(photo, clicks=clicks, reading=reading, refine=True)
        self.clicks += len(clicks)
        self.ious.append(iou(mask, truth))


def write_set(coco: Any, source: Path, photos: list[int], category: int, out: Path) -> Path:
    """Write some photos with the labels of one class."""
    (out / "images").mkdir(parents=True)
    for photo in coco.loadImgs(photos):
        shutil.copy(source / "images" / photo["file_name"], out / "images")
    annotations = coco.loadAnns(coco.getAnnIds(photos, [category]))
    labels = {"images": coco.loadImgs(photos), "annotations": annotations, "categories": coco.loadCats([category])}
    (out / "instances.json").write_text(json.dumps(labels), encoding="utf-8")
    return out


def scores(streetcut: Path, dataset: Path, model: object) -> Any:
    command = [str(streetcut), "eval", str(dataset), "--all", "--json", "--model", str(model)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def share_of_instances(streetcut: Path, photos: Path, model: Path, name: str, out: Path) -> float:
    command = [str(streetcut), "segment", str(photos), "--model", str(model), "--summary-only", "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True)
    rows = list(csv.DictReader((out / "summary.csv").read_text(encoding="utf-8").splitlines()))
    counts = {column: sum(int(one[column]) for one in rows) for column in rows[0] if column.startswith("count_")}
    return counts[f"count_{name}"] / sum(counts.values())


def teach(server: Server, coco: Any, folder: Path, name: str, category: int) -> tuple[Clicker, bytes]:
    """Label the photos in a folder and train on them. Return what the labelling took, and the model's file."""
    archive = Path(shutil.make_archive(str(folder), "zip", folder))
    dataset = server.finish("datasets", server.upload("datasets/unlabelled", zip=archive))
    server.call(f"datasets/{dataset}/classes", {"name": name})
    ids, clicker = {photo["file_name"]: photo["id"] for photo in coco.dataset["images"]}, Clicker(server, name)
    for photo in server.call(f"datasets/{dataset}/photos"):
        for annotation in sorted(coco.loadAnns(coco.getAnnIds([ids[photo["name"]]], [category], iscrowd=False)), key=lambda a: -a["area"]):
            clicker.outline(photo["id"], coco.annToMask(annotation) > 0)
        server.call(f"photos/{photo['id']}/edits", {"action": "done"})
    run = server.finish("runs", server.call("runs", {"datasets": [dataset], "propose": True}))
    model = next(model["id"] for model in server.call("models") if model.get("run") == run)
    return clicker, server.fetch(f"models/{model}/file")


def main() -> None:
    streetcut, source, kitti = (Path(argument).resolve() for argument in sys.argv[1:4])
    coco, street = COCO(source / "instances.json"), scores(streetcut, kitti, "street")["iou"]
    columns = ["class", "objects clicked", "clicks", "their IoU", "minutes", "scored on", "AP", "AP50"]
    heading("A new class", [*columns, "street mIoU before", "after", "of KITTI's instances"])
    for name in sys.argv[4:] or ["umbrella", "bottle"]:
        [category] = coco.getCatIds(catNms=[name])
        photos = sorted(coco.getImgIds(catIds=[category]))
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            clicked = write_set(coco, source, photos[:CLICKED_PHOTOS], category, work / "clicked")
            others = write_set(coco, source, photos[CLICKED_PHOTOS:], category, work / "others")
            os.environ["STREETCUT_HOME"] = str(work / "home")
            server, start = Server(streetcut), time.perf_counter()
            try:
                clicker, weights = teach(server, coco, clicked / "images", name, category)
            finally:
                server.stop()
            minutes, model = (time.perf_counter() - start) / 60, work / "model.safetensors"
            model.write_bytes(weights)
            own, after = scores(streetcut, others, model), scores(streetcut, kitti, model)["iou"]
            share = share_of_instances(streetcut, kitti / "image_2", model, name, work / "results")
            figures = (own["ap"][name], own["ap50"][name], mean(street.values()), mean(after.get(c, 0) for c in street))
            labelling = (len(clicker.ious), clicker.clicks, f"{100 * mean(clicker.ious):.0f}", f"{minutes:.1f}")
            row(name, *labelling, f"{len(photos) - CLICKED_PHOTOS} photos", *(f"{100 * x:.1f}" for x in figures), f"{share:.1%}")


if __name__ == "__main__":
    main()
