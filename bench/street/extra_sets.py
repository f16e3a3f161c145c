"""Write two sets that show what the labelled ones lack.

Usage: python -m street.extra_sets DATA OUT

OUT/hard has labelled photos by night, in rain and behind cockpits. OUT/highway-boxes has every fifth photo of
`highway` without its black borders, for `streetcut label`.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch

from street import cockpits, held_out, sets, views, weather
from street import labels as L


def hard(data: Path, out: Path) -> None:
    r, dashboards = np.random.default_rng(0), cockpits.cut_out(data / "dhaka")
    torch.manual_seed(0)
    every = {5: sets.cityscapes(data / "cityscapes"), 2: sets.kitti_layout(data / "kitti/train"), 3: sets.kitti_layout(data / "labelme")}
    for i, (name, read) in enumerate(photo for step, readers in every.items() for photo in list(readers)[::step]):
        photo, is_night = read(), i % 5 < 3
        if not is_night or r.random() < 0.35:
            photo = cockpits.seat(photo, dashboards, r)
        rgb = torch.tensor(photo.rgb).permute(2, 0, 1)[None] / 255
        if is_night:
            rgb = weather.night(rgb, torch.tensor(photo.labels[::2, ::2])[None])
        elif r.random() < 0.3:
            rgb = weather.rain(rgb)
        photo.rgb = views.damage(weather.recolour(rgb)[0].permute(1, 2, 0).mul(255).byte().contiguous().numpy(), r)
        photo.labels[photo.labels == L.SCENERY] = L.VOID
        held_out.write(photo, out, name)


def boxes(readers: sets.Readers, step: int, out: Path) -> None:
    """Write some photos in YOLO's layout."""
    names = {L.HUMAN: "person", L.CAR: "car", L.TRUCK: "truck", L.BUS: "bus", L.MOTORCYCLE: "motorcycle"}
    photos = [read() for _, read in list(readers)[::step]]
    used = sorted({names[label] for photo in photos for label, _ in photo.boxes})
    for part in ("images", "labels"):
        (out / part).mkdir(parents=True, exist_ok=True)
    (out / "classes.txt").write_text("\n".join(used))
    for i, photo in enumerate(photos):
        cv2.imwrite(str(out / f"images/{i:04}.jpg"), photo.rgb[..., ::-1])
        shares = [(names[label], box / np.tile(photo.labels.shape[::-1], 2)) for label, box in photo.boxes]
        lines = [" ".join(map(str, [used.index(name), *(box[:2] + box[2:]) / 2, *(box[2:] - box[:2])])) for name, box in shares]
        (out / f"labels/{i:04}.txt").write_text("\n".join(lines))


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    boxes(sets.highway(data / "highway"), 5, out / "highway-boxes")
    hard(data, out / "hard")
