"""Reads the data sets into one form."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from street import labels as L

MOST_OWNERS = 127
# One photo in so many is kept from training, for `streetcut tune`.
HELD_OUT_EVERY = 25


@dataclass
class Photo:
    rgb: np.ndarray
    labels: np.ndarray
    owners: np.ndarray  # a number for each instance, and 0 elsewhere and on crowds
    boxes: list[tuple[int, np.ndarray]] = field(default_factory=list)  # a label, and x0, y0, x1, y1


Readers = Iterator[tuple[str, Callable[[], Photo]]]


def colours(path: Path) -> np.ndarray:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)


def numbers(path: Path) -> np.ndarray:
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def unlabelled(rgb: np.ndarray, label: int) -> Photo:
    return Photo(rgb, np.full(rgb.shape[:2], label, np.uint8), np.zeros(rgb.shape[:2], np.uint8))


BY_ID = np.full(256, L.VOID, np.uint8)
BY_ID[[4, 6, 9, 10, 14, 15, 16, 18]] = L.SCENERY  # which Cityscapes does not score, such as bridges
BY_ID[[label_id for *_, label_id in L.CLASSES]] = range(len(L.CLASSES))


def street(photo: Path, classes: Path, instances: Path, base: int) -> Photo:
    """Read label ids, and instances that are label id x base + n. A crowd is a bare id, or in KITTI n = 0."""
    labels, ids = BY_ID[numbers(classes)], numbers(instances)
    single = (labels >= L.PERSON) & (labels < L.EGO) & (ids >= base) & ((base == 1000) | (ids % base > 0))
    owners = np.zeros_like(labels)
    owners[single] = (np.unique(ids[single], return_inverse=True)[1] + 1).clip(max=MOST_OWNERS + 1) % (MOST_OWNERS + 1)
    return Photo(colours(photo), labels, owners)


def cityscapes(root: Path) -> Readers:
    for photo in sorted(root.glob("leftImg8bit/train/*/*")):
        prefix = f"{root}/gtFine/train/{photo.parent.name}/{photo.stem.removesuffix('leftImg8bit')}gtFine_"
        yield photo.stem, partial(street, photo, Path(prefix + "labelIds.png"), Path(prefix + "instanceIds.png"), 1000)


def kitti_layout(root: Path) -> Readers:
    for photo in sorted(root.glob("image_2/*")):
        yield photo.stem, partial(street, photo, root / f"semantic/{photo.stem}.png", root / f"instance/{photo.stem}.png", 256)


def labelme(root: Path) -> Readers:
    """Its labels are a model's, which calls riders people and vans trucks."""

    def doubted(read: Callable[[], Photo]) -> Photo:
        photo = read()
        for label, doubt in ((L.PERSON, L.HUMAN), (L.TRUCK, L.VAN), (L.VOID, L.OUTSIDE)):
            photo.labels[photo.labels == label] = doubt
        return photo

    return ((name, partial(doubted, read)) for name, read in kitti_layout(root))


def camvid(root: Path) -> Readers:
    meanings = [L.SKY, L.FACADE, L.POLE, L.ROAD, L.SIDEWALK, L.GREEN, L.SIGNAL, L.FENCE, L.ROAD_VEHICLE, L.PERSON, L.CYCLIST, L.VOID]

    def read(photo: Path) -> Photo:
        labels = np.array(meanings, np.uint8)[numbers(root / f"trainannot/{photo.stem}.png")]
        return Photo(colours(photo), labels, np.zeros_like(labels))

    return ((photo.stem, partial(read, photo)) for photo in sorted(root.glob("train/*")))


COCO_OBJECTS = {1: L.PERSON, 2: L.BICYCLE, 3: L.CAR, 4: L.MOTORCYCLE, 6: L.BUS, 7: L.TRAIN, 8: L.VAN}
COCO_OTHERS = {10: L.LIGHT, 13: L.SIGN, 27: L.OUTSIDE, 31: L.OUTSIDE, 32: L.OUTSIDE}  # bags and ties may be a person's


def coco_mask(outline: list[list[float]] | dict, shape: tuple[int, ...]) -> np.ndarray:
    if isinstance(outline, dict):
        return np.repeat(np.arange(len(outline["counts"])) % 2 > 0, outline["counts"]).reshape(shape[::-1]).T
    fine = np.zeros((4 * shape[0], 4 * shape[1]), np.uint8)  # as OpenCV also fills the pixels that an edge touches
    for polygon in outline:
        cv2.fillPoly(fine, [(4 * np.reshape(polygon, (-1, 2))).astype(np.int32)], 255)
    return cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA) > 127


def coco(root: Path) -> Readers:
    meanings, file = COCO_OBJECTS | COCO_OTHERS, json.loads((root / "instances.json").read_text(encoding="utf-8"))

    def read(image: dict) -> Photo:
        photo = unlabelled(colours(root / "images" / image["file_name"]), L.SCENERY)
        own = [a for a in file["annotations"] if a["image_id"] == image["id"] and a["category_id"] in meanings]
        own.sort(key=lambda a: (a["category_id"] in COCO_OBJECTS, not a["iscrowd"], -a["area"]))
        has_cycle = any(meanings[a["category_id"]] in (L.BICYCLE, L.MOTORCYCLE) for a in own)
        for owner, a in enumerate(own, 1):
            mask, label = coco_mask(a["segmentation"], photo.labels.shape), meanings[a["category_id"]]
            photo.labels[mask] = L.HUMAN if label == L.PERSON and has_cycle else label
            photo.owners[mask] = owner if a["category_id"] in COCO_OBJECTS and not a["iscrowd"] else 0
        return photo

    return ((Path(image["file_name"]).stem, partial(read, image)) for image in sorted(file["images"], key=lambda i: i["file_name"]))


def boxed(path: Path, meanings: list[int], rest: int, size: tuple[int, int] | None = None) -> Photo:
    """Read a photo with YOLO's boxes or polygons, and cut off its black borders."""
    rgb = colours(path) if size is None else cv2.resize(colours(path), size, interpolation=cv2.INTER_CUBIC)
    extent, lit = np.array(rgb.shape[1::-1]), rgb.max(2) > 16
    columns, rows = np.flatnonzero(lit.mean(0) > 0.02), np.flatnonzero(lit.mean(1) > 0.02)
    photo = unlabelled(rgb[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy(), rest)
    text = Path(*("labels" if part == "images" else part for part in path.parts)).with_suffix(".txt")
    for kind, *values in filter(None, map(str.split, text.read_text().splitlines() if text.exists() else [])):
        points = np.array(values, float).reshape(-1, 2)
        if len(points) == 2:
            points = np.stack([points[0] - points[1] / 2, points[0] + points[1] / 2])
        points = (points * extent - (columns[0], rows[0])).clip(0, photo.labels.shape[::-1])
        if meanings[int(kind)] != L.VOID and np.ptp(points, axis=0).min() > 3:
            photo.boxes.append((meanings[int(kind)], np.concatenate([points.min(0), points.max(0)])))
    return photo


def plain_name(path: Path) -> str:
    return path.name.split(".rf.")[0]


def dhaka(root: Path, split: str = "train") -> Readers:
    """Motor rickshaws count as cars, and cycle rickshaws as bicycles."""
    kinds = {
        L.CAR: "auto rickshaw,car,minivan,police car,suv,taxi,three wheeler", L.VAN: "ambulance,army vehicle,human hauler,pickup,van",
        L.TRUCK: "truck", L.BUS: "bus", L.MINIBUS: "minibus", L.BICYCLE: "bicycle,rickshaw", L.MOTORCYCLE: "motorbike,scooter",
    }  # fmt: skip
    by_name = {name: label for label, names in kinds.items() for name in names.split(",")}
    meanings = [by_name.get(name, L.VOID) for name in (root / "classes.txt").read_text().splitlines()]
    return ((plain_name(p), partial(boxed, p, meanings, L.NO_OBJECT)) for p in sorted(root.glob(f"images/{split}/*")))


def highway(root: Path, split: str = "train") -> Readers:
    meanings = [L.BUS, L.CAR, L.MOTORCYCLE, L.HUMAN, L.TRUCK]
    return ((p.stem, partial(boxed, p, meanings, L.SCENERY)) for p in sorted(root.glob(f"{split}/images/*")))


def dawn(root: Path, split: str = "train") -> Readers:
    """Of each photo's turned copies, take the one with the least black in its corners."""
    meanings = [L.HUMAN, L.VOID, L.VAN, L.VOID, L.ROAD_VEHICLE, L.VOID, L.ROAD_VEHICLE]

    def read(copies: list[Path]) -> Photo:
        photo = boxed(min(copies, key=lambda path: (colours(path).max(2) < 8).sum()), meanings, L.NO_OBJECT, (800, 520))
        photo.labels[photo.rgb.max(2) < 8] = L.VOID
        return photo

    paths = sorted(root.glob(f"{split}/images/*"))
    return ((name, partial(read, [p for p in paths if plain_name(p) == name])) for name in sorted({plain_name(p) for p in paths}))


LABELLED: dict[str, Callable[[Path], Readers]] = {
    "cityscapes": cityscapes, "kitti": lambda root: kitti_layout(root / "train"), "labelme": labelme, "camvid": camvid, "coco-fit": coco,
}  # fmt: skip
BOXED: dict[str, Callable[[Path], Readers]] = {"dhaka": dhaka, "highway": highway, "dawn": dawn}


def save(photo: Photo, folder: Path, name: str) -> None:
    """Write the labels above the owners, as one picture."""
    folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(folder / f"{name}.png"), np.concatenate([photo.labels, photo.owners]), [cv2.IMWRITE_PNG_COMPRESSION, 3])


def readers(data: Path, name: str, relabelled: Path | None = None) -> Readers:
    """List a set's photos, with the labels that an earlier step saved for it, if there are any."""

    def with_saved(read: Callable[[], Photo], path: Path) -> Photo:
        labels, owners = np.split(numbers(path), 2)
        return replace(read(), labels=labels, owners=owners)

    for photo, read in (LABELLED | BOXED)[name](data / name):
        saved = relabelled / name if relabelled else None
        yield photo, partial(with_saved, read, saved / f"{photo}.png") if saved and saved.exists() else read


def load(data: Path, name: str, relabelled: Path | None, held_out: bool = False) -> list[Photo]:
    chosen = [read for i, (_, read) in enumerate(readers(data, name, relabelled)) if (i % HELD_OUT_EVERY == 0) == held_out]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda read: read(), chosen))
