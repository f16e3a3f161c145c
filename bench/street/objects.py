"""Make masks of the boxes of dhaka, highway and dawn, and of the objects that DETR finds besides.

Usage: python -m street.objects DATA WORK    (writes WORK/objects)
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn import functional as F

import sam_network
from street import labels as L
from street import sets, shards
from street.network import DEVICE, standardise

LEAST_SCORE = {"human": 0.7, "vehicle": 0.9, "cycle": 0.9}
DOUBTFUL = 0.4  # from this score on, what is too unsure to be an object is no background either


def resized(photo: sets.Photo, longest: int, multiple: int) -> Tensor:
    pixels = torch.tensor(photo.rgb).permute(2, 0, 1)[None] / 255
    size = [max(1, round(side * longest / max(photo.labels.shape) / multiple)) * multiple for side in photo.labels.shape]
    return standardise(F.interpolate(pixels, size, mode="bicubic"))


def area(box: np.ndarray) -> float:
    return float((box[2:] - box[:2]).clip(0).prod())


def shared(a: np.ndarray, b: np.ndarray) -> float:
    return area(np.concatenate([np.maximum(a[:2], b[:2]), np.minimum(a[2:], b[2:])]))


def iou(a: np.ndarray, b: np.ndarray) -> float:
    return shared(a, b) / (area(a) + area(b) - shared(a, b) + 1e-6)


def tidy(mask: np.ndarray, solid: bool) -> np.ndarray:
    """Drop specks, and fill small holes, or all of them in what is solid."""
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    total, out = np.count_nonzero(mask), mask.copy()
    for i, contour in enumerate(contours):
        is_hole, size = tree[0, i, 3] >= 0, cv2.contourArea(contour)
        if is_hole and (solid or size < 0.005 * total) or not is_hole and size < 0.03 * total:
            cv2.drawContours(out, contours, i, int(is_hole), cv2.FILLED)
    return out > 0


class Outliner:
    def __init__(self) -> None:
        self.sam = sam_network.load_sam().to(DEVICE)
        self.detr = transformers.DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").to(DEVICE).eval()
        self.half = torch.autocast("cuda", torch.float16, enabled=torch.cuda.is_available())

    def detect(self, photo: sets.Photo) -> list[tuple[int, np.ndarray]]:
        """Return the objects that have no box yet. Those that may not be there are void."""
        with self.half:
            answer = self.detr(pixel_values=resized(photo, 1152, 64))
        scores, kinds = answer.logits[0].float().softmax(1)[:, :-1].max(1)
        centres, sizes = np.split(answer.pred_boxes[0].float().cpu().numpy() * np.tile(photo.labels.shape[::-1], 2), 2, 1)
        boxes = np.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, np.tile(photo.labels.shape[::-1], 2))
        found: list[tuple[int, np.ndarray]] = []
        for score, kind, box in sorted(zip(scores.tolist(), kinds.tolist(), boxes, strict=True), key=lambda d: -d[0]):
            label = sets.COCO_OBJECTS.get(kind)
            if label is None or score < DOUBTFUL or min(box[2:] - box[:2]) < 4:
                continue
            if label == L.PERSON:
                is_new = all(iou(box, other) < 0.5 for known, other in photo.boxes + found if known == L.HUMAN)
            else:
                is_new = all(iou(box, b) < 0.3 and shared(box, b) < 0.7 * area(box) for known, b in photo.boxes + found if known != L.HUMAN)
            if is_new and score < LEAST_SCORE[L.GROUPS[L.GROUP_OF[label]]]:
                found.append((L.VOID, box))
            elif is_new:
                found.append((L.HUMAN if label == L.PERSON else label, box))
        return found

    def outline(self, photo: sets.Photo, boxes: np.ndarray) -> tuple[np.ndarray, list[float]]:
        pixels = resized(photo, 1024, sam_network.PATCH)
        prompts = torch.tensor(boxes * np.tile(np.divide(pixels.shape[:1:-1], photo.labels.shape[::-1]), 2)).float()
        sparse, dense = self.sam.prompt_encoder(input_points=None, input_labels=None, input_boxes=prompts[None], input_masks=None)
        places = self.sam.get_image_wide_positional_embeddings()
        with self.half:
            embedding = sam_network.embed(self.sam, pixels)
            rows, cols = embedding.shape[2:]
            logits, scores = self.sam.mask_decoder(embedding, places[:, :, :rows, :cols], sparse, dense[:, :, :rows, :cols], False)[:2]
        masks = F.interpolate(logits[0].float(), photo.labels.shape, mode="bilinear")[:, 0] > 0
        return masks.byte().cpu().numpy(), scores.flatten().tolist()

    def __call__(self, photo: sets.Photo) -> None:
        objects = dict(enumerate((photo.boxes + self.detect(photo))[: sets.MOST_OWNERS], 1))
        if not objects:
            return
        # Small objects lie over large ones, and people over all.
        order = sorted(objects, key=lambda owner: (objects[owner][0] == L.HUMAN, -area(objects[owner][1])))
        masks, scores = self.outline(photo, np.stack([objects[owner][1] for owner in order]))
        for owner, mask, score in zip(order, masks, scores, strict=True):
            label, box = objects[owner]
            x0, y0, x1, y1 = (box + np.repeat([-1, 1], 2) * (2 + 0.03 * np.tile(box[2:] - box[:2], 2))).clip(0).round().astype(int)
            own = tidy(np.ascontiguousarray(mask[y0:y1, x0:x1]), L.GROUPS[L.GROUP_OF[label]] == "vehicle")
            x, y, width, height = cv2.boundingRect(own.astype(np.uint8))
            if label != L.VOID and score > 0.7 and iou(box, np.array([x, y, x + width, y + height]) + [x0, y0, x0, y0]) > 0.5:
                photo.labels[y0:y1, x0:x1][own], photo.owners[y0:y1, x0:x1][own] = label, owner
            else:
                photo.labels[y0:y1, x0:x1][photo.owners[y0:y1, x0:x1] == 0] = L.VOID


if __name__ == "__main__":
    shards.label_all(Outliner, Path(sys.argv[1]), Path(sys.argv[2], "objects"))
