"""Puts a photo behind a dashboard that is cut from `dhaka`, or behind a drawn bonnet."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from street import labels as L
from street.sets import Photo, colours, plain_name

# Model-labelled outlines, in percent of the photo. Each is closed along the bottom edge.
OUTLINES = {
    "Dipto_-204_jpg": "5,100 5,82 25,70 30,57 39,57 39,41 64,41 66,60 85,58 100,62 100,78 72,76 66,100",
    "Dipto_-223_jpg": "0,75 12,74 20,88 40,90 41,69 69,68 74,88 86,88 88,100",
    "Dipto_-301_jpg": "0,90 62,90 80,82 80,22 40,17 0,20 0,0 100,0",
    "Dipto_-53_jpg": "18,100 35,90 55,87 72,92 75,100",
    "Dipto_406_jpg": "0,0 100,0 100,22 70,20 32,8 33,60 36,100",
    "Dipto_463_jpg": "0,0 26,0 28,100",
    "Dipto_558_jpg": "0,88 18,91 19,81 61,81 62,92 100,87",
    "Dipto_634_jpg": "0,88 22,91 22,84 62,85 63,94 100,87",
    "Dipto_786_jpg": "0,88 10,85 55,86 100,92",
    "Dipto_805_jpg": "0,0 5,0 8,78 12,82 60,82 100,87",
    "Dipto_824_jpg": "0,84 15,83 55,84 100,88",
    "Dipto_843_jpg": "0,0 11,0 13,85 20,88 60,87 100,92",
    "Navid_147_jpg": "0,27 12,28 16,40 16,68 12,75 13,92 50,89 100,93",
    "Navid_337_jpg": "0,96 45,87 68,83 70,72 85,70 88,83 100,82",
    "Navid_597_JPG": "0,0 4,0 8,95 100,94",
    "Navid_631_JPG": "0,84 40,81 100,82",
    "Navid_666_jpg": "0,92 30,93 100,95",
    "Pias--416-_jpg": "0,86 25,82 60,81 100,85",
}


def cut_out(dhaka: Path) -> list[np.ndarray]:
    """Return the dashboards as RGBA."""
    dashboards = []
    for path in sorted(dhaka.glob("images/train/*")):
        if outline := OUTLINES.get(plain_name(path)):
            rgb = colours(path)
            corners = np.array([point.split(",") for point in f"{outline} 100,100 0,100".split()], float) / 100 * rgb.shape[1::-1]
            dashboards.append(np.dstack([rgb, cv2.fillPoly(np.zeros(rgb.shape[:2], np.uint8), [corners.astype(np.int32)], 255)]))
    return dashboards


def dashboard(rgba: np.ndarray, size: tuple[int, int], r: np.random.Generator) -> np.ndarray:
    top = int(r.uniform(0, 0.5) * len(rgba)) * int(r.random() < 0.6)  # which makes it taller
    rgba = cv2.resize(rgba[top:, :: r.choice([1, -1])], size)
    return cv2.multiply(rgba, (*(r.uniform(0.5, 1.7) * r.uniform(0.9, 1.1, 3)), 1))


def bonnet(scene: np.ndarray, r: np.random.Generator) -> np.ndarray:
    """Draw a curved bonnet that mirrors the scene, often with a matt dashboard and wipers in front, and a mount."""
    height, width = 256, 448
    x, y = np.linspace(-1, 1, width, dtype=np.float32), np.linspace(0, 1, height, dtype=np.float32)[:, None]

    def edge(level: float) -> np.ndarray:
        return level + r.uniform(0, 0.16) * np.abs(x - r.normal(0, 0.2)) ** r.uniform(1.7, 4) + r.normal(0, 0.015) * x

    def mottle(strength: float) -> np.ndarray:
        return 1 + strength * cv2.resize(r.standard_normal((8, 5)).astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)

    level = r.uniform(0.66, 0.95)
    depth = (y - edge(level)).astype(np.float32)
    creases = r.uniform(0, 0.08) * np.sin(x * r.uniform(3, 12) + r.uniform(0, 6))
    rows = (r.uniform(0.3, 0.6) - depth * r.uniform(1.5, 6) + creases) * height
    columns = (0.5 + 0.5 * x * (1 + depth * r.uniform(0, 3))) * width
    small = cv2.GaussianBlur(cv2.resize(scene, (width, height)), (0, 0), r.uniform(0.5, 3))
    mirrored = cv2.remap(small, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    paint = r.uniform(0, 210) * (r.uniform(0.1, 1, 3) if r.random() < 0.4 else r.uniform(0.92, 1, 3))
    gloss = r.uniform(0.05, 0.6)
    rgb = ((1 - gloss) * paint * mottle(0.12)[..., None] + gloss * mirrored).astype(np.float32)
    mask = (depth > 0).astype(np.uint8)
    if r.random() < 0.6:
        inner = y > edge(level + r.uniform(-0.02, 0.14))
        rgb[inner], mask[inner] = (r.uniform(5, 80) * mottle(0.25))[inner][:, None] * r.uniform(0.9, 1.1, 3), 1
    dark = (r.uniform(5, 45),) * 3
    for _ in range(r.integers(0, 3)):  # wipers
        start = np.array([r.uniform(0, width), height * (level + r.uniform(0.03, 0.12))])
        ends, thickness = [tuple(map(int, p)) for p in (start, start + (r.normal(0, 120), -r.uniform(0, 18)))], int(r.integers(2, 6))
        cv2.line(rgb, *ends, dark, thickness)
        cv2.line(mask, *ends, 1, thickness)
    if r.random() < 0.25:  # a mirror or a mount
        shape = ((r.uniform(0, width), height * r.choice([0, level])), (r.uniform(30, 150), r.uniform(20, 80)), r.normal(0, 10))
        cv2.ellipse(rgb, shape, dark, -1)
        cv2.ellipse(mask, shape, 1, -1)
    rgba = np.dstack([rgb.clip(0, 255).astype(np.uint8), 255 * mask])
    return cv2.resize(cv2.GaussianBlur(rgba, (0, 0), r.uniform(0.4, 1.2)), scene.shape[1::-1])


def seat(photo: Photo, dashboards: list[np.ndarray], r: np.random.Generator) -> Photo:
    if r.random() < 0.5:
        rgba = dashboard(dashboards[r.integers(len(dashboards))], photo.rgb.shape[1::-1], r)
    else:
        rgba = bonnet(photo.rgb, r)
    alpha, covered = rgba[..., 3] / np.float32(255), rgba[..., 3] > 127
    rgb = cv2.blendLinear(np.ascontiguousarray(rgba[..., :3]), photo.rgb, alpha, 1 - alpha)
    return replace(photo, rgb=rgb, labels=np.where(covered, np.uint8(L.EGO), photo.labels), owners=photo.owners * ~covered)
