"""Makes batches of scaled, turned, mirrored and tiled photos, with objects and cockpits pasted in."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from scipy.ndimage import find_objects

from street import cockpits
from street import labels as L
from street.network import PIXELS_PER_PATCH, TOKENS
from street.sets import Photo

MOST_OBJECTS = 48  # in a view; any more count as a crowd


@dataclass
class Source:
    photos: list[Photo]
    share: float
    from_a_car: bool  # so that a cockpit fits
    has_sky: bool  # labelled, so that it can be made night


@dataclass(frozen=True)
class Shape:
    rows: int
    cols: int
    batch: int


def log_uniform(r: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** r.random())


def draw(view: Photo, photo: Photo, matrix: np.ndarray, region: tuple[slice, slice], only: int = 0) -> None:
    """Draw a photo, or only one owner's pixels, over a region of the view's labels. The matrix maps to the view's
    pixels, of which a label has 2 x 2, and counts from the corner of the first."""
    rows, cols = region
    size = (cols.stop - cols.start, rows.stop - rows.start)
    matrix = matrix - [[0, 0, 2 * cols.start], [0, 0, 2 * rows.start]]

    def warp(image: np.ndarray, to: np.ndarray, factor: int, flags: int, border: int) -> np.ndarray:
        centred = np.column_stack([to[:, :2], to[:, 2] + to[:, :2].sum(1) / 2 - 0.5])
        return cv2.warpAffine(image, centred, (factor * size[0], factor * size[1]), flags=flags, borderValue=border)

    rgb, to_rgb, scale = photo.rgb, matrix, np.abs(np.linalg.det(matrix[:, :2])) ** 0.5
    if scale < 0.8:
        rgb = cv2.resize(rgb, [max(1, round(scale * side)) for side in rgb.shape[1::-1]], interpolation=cv2.INTER_AREA)
        to_rgb = matrix * [photo.rgb.shape[1] / rgb.shape[1], photo.rgb.shape[0] / rgb.shape[0], 1]
    rgb = warp(rgb, to_rgb, 2, cv2.INTER_LINEAR, 0)
    labels = warp(photo.labels, matrix / 2, 1, cv2.INTER_NEAREST, L.VOID)
    owners = warp(photo.owners, matrix / 2, 1, cv2.INTER_NEAREST, 0)
    numbered = np.where(owners > 0, owners + np.uint16(view.owners.max()), np.uint16(0))
    pixels = view.rgb[2 * rows.start : 2 * rows.stop, 2 * cols.start : 2 * cols.stop]
    if only:
        alpha = warp((photo.owners == only).astype(np.float32), matrix, 2, cv2.INTER_LINEAR, 0)
        rgb = cv2.blendLinear(rgb, np.ascontiguousarray(pixels), alpha, 1 - alpha)
        labels, numbered = np.where(owners == only, labels, view.labels[region]), np.where(owners == only, numbered, view.owners[region])
    pixels[:], view.labels[region], view.owners[region] = rgb, labels, numbered


def place(view: Photo, photo: Photo, region: tuple[slice, slice], zoom: float, r: np.random.Generator) -> np.ndarray:
    """Draw a part of a photo at a multiple of the scale that inference gives it. Return the x0, y0, x1 and y1 of the
    region, as shares of the photo."""
    extent = np.array(photo.labels.shape[::-1])
    corner, room = 2 * np.array([(part.start, part.stop - part.start) for part in region[::-1]]).T
    scale = zoom * PIXELS_PER_PATCH * (TOKENS / extent.prod()) ** 0.5 * log_uniform(r, 0.9, 1.1) ** np.array([1, -1])
    scale *= max(1, (room / (extent * scale)).min())  # it fills the region at least one way
    shift = (room - extent * scale) * r.uniform(-0.15, 1.15, 2).clip(0, 1)
    owners, rows = np.unique(photo.owners[::4, ::4], return_index=True)
    if zoom > 1.4 and len(owners) > 1:  # as a second look does, go to the height of an object
        top = 4 * r.choice(rows[1:]) // photo.owners[0, ::4].size
        shift[1] = np.clip(room[1] * r.uniform(0.2, 0.6) - top * scale[1], min(0, room[1] - extent[1] * scale[1]), 0)
    turn, mirror = r.normal(0, 0.07) * (r.random() < 0.25), r.choice([1, -1])
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * scale * [mirror, 1]
    draw(view, photo, np.column_stack([linear, corner + shift + extent * scale / 2 - linear @ extent / 2]), region)
    return np.concatenate([-shift, room - shift]) / np.tile(extent * scale, 2)


def cut_outs(photo: Photo) -> Iterator[tuple[int, Photo, int]]:
    """Yield the class, the crop and the owner of each object that is large and whole enough to paste."""
    height, width = photo.owners.shape
    for owner, box in enumerate(find_objects(photo.owners), 1):
        if box and box[1].start > 0 and box[1].stop < width and box[0].stop < height:
            crop = Photo(photo.rgb[box], photo.labels[box], photo.owners[box])
            mask = crop.owners == owner
            if mask.sum() > max(900, 0.33 * mask.size):
                yield int(L.MEMBERS[crop.labels[mask][0]].argmax()), crop, owner


class Views(torch.utils.data.IterableDataset):
    """An endless stream of batches, each of one shape and of the photos whose aspect is nearest to it."""

    def __init__(self, sources: list[Source], shapes: list[Shape], dashboards: list[np.ndarray]) -> None:
        self.shapes, self.dashboards = shapes, dashboards
        self.photos = [(photo, source) for source in sources for photo in source.photos]
        self.objects: dict[int, list[tuple[Photo, int]]] = {}
        aspects, weights = np.log([shape.cols / shape.rows for shape in shapes]), []
        for source in sources:
            wanted = np.ones(len(source.photos))
            for i, photo in enumerate(source.photos):
                for label, crop, owner in cut_outs(photo):
                    self.objects.setdefault(label, []).append((crop, owner))
                    wanted[i] = max(wanted[i], {L.TRAIN: 3, L.RIDER: 1.5, L.BUS: 1.5, L.MOTORCYCLE: 1.5, L.PERSON: 1.5}.get(label, 1))
            weights.append(source.share * wanted / wanted.sum())
        nearest = np.array([np.abs(aspects - np.log(p.rgb.shape[1] / p.rgb.shape[0])).argmin() for p, _ in self.photos])
        self.odds = np.cumsum(np.concatenate(weights) * (nearest == np.arange(len(shapes))[:, None]), 1)

    def paste(self, view: Photo, r: np.random.Generator) -> None:
        """Add a few objects, most of them beside one that is there, as those that touch are the hard ones."""
        height, width = view.labels.shape
        neighbours = [box for box in find_objects(view.owners) if box]
        odds = np.array([{L.PERSON: 7, L.CAR: 2, L.TRAIN: 0.5, L.RIDER: 0}.get(label, 1) for label in self.objects])
        for label in r.choice(list(self.objects), r.integers(1, 6), p=odds / odds.sum()):
            crop, owner = self.objects[label][r.integers(len(self.objects[label]))]
            extent = np.array(crop.labels.shape[::-1])
            tall, foot = log_uniform(r, 0.06, 0.75) * height, r.uniform([0, 0.5], 1) * (width, height)
            if neighbours and r.random() < 0.65:
                rows, cols = neighbours[r.integers(len(neighbours))]
                tall = max(12, (rows.stop - rows.start) * log_uniform(r, 0.7, 1.4))
                foot = np.array([r.choice([cols.start, cols.stop]) + r.normal(0, 0.15) * tall, rows.stop + r.uniform(0, 0.25) * tall])
            size = extent * min(tall / extent[1], 0.6 * width / extent[0], 1.3)
            first = foot - size * (0.5, 1)
            (x0, y0), (x1, y1) = first.clip(0).astype(int), np.ceil(np.minimum(first + size, (width, height))).astype(int)
            if x1 > x0 and y1 > y0:
                linear = np.diag(2 * size / extent * [r.choice([1, -1]), 1])
                neighbours.append((slice(y0, y1), slice(x0, x1)))
                draw(view, crop, np.column_stack([linear, 2 * first + size - linear @ extent / 2]), neighbours[-1], owner)

    def view(self, shape: Shape, odds: np.ndarray, r: np.random.Generator) -> dict[str, np.ndarray]:
        def pick() -> tuple[Photo, Source]:
            return self.photos[np.searchsorted(odds, r.random() * odds[-1])]

        height, width = shape.rows * PIXELS_PER_PATCH // 2, shape.cols * PIXELS_PER_PATCH // 2
        view = Photo(np.empty((2 * height, 2 * width, 3), np.uint8), np.empty((height, width), np.uint8), np.zeros((height, width), "u2"))
        photo, source = pick()
        window, has_sky = np.array([0, 0, 1, 1]), source.has_sky
        if not source.from_a_car and r.random() < 0.25:  # four photos, for objects that are small and sharp
            y, x = (r.uniform(0.35, 0.65, 2) * (height, width)).astype(int)
            for region in [(rows, cols) for rows in (slice(0, y), slice(y, height)) for cols in (slice(0, x), slice(x, width))]:
                place(view, photo, region, log_uniform(r, 0.45, 0.8), r)
                has_sky &= source.has_sky
                photo, source = pick()
            view.labels[view.labels == L.EGO] = L.VOID
        else:
            if source.from_a_car and r.random() < 0.25:
                photo = cockpits.seat(photo, self.dashboards, r)
            zoom = log_uniform(r, 0.75, 1.4) if r.random() < 0.7 else log_uniform(r, 1.4, 2.3)
            window = place(view, photo, (slice(0, height), slice(0, width)), zoom, r)
        if r.random() < (0.25 if source.from_a_car else 0.45):
            self.paste(view, r)
        return {"rgb": damage(view.rgb, r), "labels": view.labels, "window": window.astype(np.float32), "has_sky": np.array(has_sky),
                **number_objects(view)}  # fmt: skip

    def __iter__(self) -> Iterator[dict[str, torch.Tensor]]:
        cv2.setNumThreads(0)
        r = np.random.default_rng(torch.initial_seed())
        odds = self.odds[:, -1] / [shape.batch for shape in self.shapes]
        while True:
            i = r.choice(len(odds), p=odds / odds.sum())
            yield torch.utils.data.default_collate([self.view(self.shapes[i], self.odds[i], r) for _ in range(self.shapes[i].batch)])


def damage(rgb: np.ndarray, r: np.random.Generator) -> np.ndarray:
    """Now and then blur, shake, sharpen or compress."""
    chance = r.random()
    if chance < 0.08:
        rgb = cv2.GaussianBlur(rgb, (0, 0), r.uniform(0.7, 2.2))
    elif chance < 0.12:
        rgb = cv2.blur(rgb, r.permutation([2 * int(r.integers(2, 6)) + 1, 1]).tolist())
    elif chance < 0.27:
        amount = r.uniform(0.5, 2)
        rgb = cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (5, 5), 1.3), -amount, 0)
    if r.random() < 0.1:
        rgb = cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, int(r.integers(12, 60))])[1], cv2.IMREAD_COLOR)
    return rgb


def number_objects(view: Photo) -> dict[str, np.ndarray]:
    """Return owners from 1, and each one's box in cells and its group."""
    found = [(owner, box) for owner, box in enumerate(find_objects(view.owners), 1) if box]
    found.sort(key=lambda item: item[1][0].start - item[1][0].stop)
    numbers = np.zeros(int(view.owners.max()) + 1, np.uint8)
    boxes, groups = np.tile(np.array([0, 0, 1, 1], "f4"), (MOST_OBJECTS, 1)), np.zeros((MOST_OBJECTS, len(L.GROUPS)), np.float32)
    for i, (owner, (rows, cols)) in enumerate(found[:MOST_OBJECTS]):
        numbers[owner], boxes[i] = i + 1, np.array([-cols.start, -rows.start, cols.stop, rows.stop]) / 2
        groups[i, L.GROUP_OF[view.labels[rows, cols][view.owners[rows, cols] == owner][0]]] = 1
    return {"owners": numbers[view.owners], "boxes": boxes, "groups": groups}
