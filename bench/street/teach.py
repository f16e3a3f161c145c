"""Let the teacher settle what the labels leave open.

Usage: python -m street.teach DATA WORK    (reads WORK/objects and WORK/teacher.safetensors, and writes WORK/taught)
"""

import sys
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from street import labels as L
from street import sets, shards
from street.network import DEVICE, PIXELS_PER_PATCH, TOKENS, Network, standardise
from street.train import BACKBONES

SURE, SURE_OF_OBJECT = 0.65, 0.85
LEAST_AGREEMENT = 0.25  # with the group of an object that DETR found


def dilate(mask: Tensor, reach: int) -> Tensor:
    return F.max_pool2d(mask[None].float(), 2 * reach + 1, 1, reach)[0] > 0


class Teacher:
    def __init__(self, weights: Path) -> None:
        self.network = Network(BACKBONES["teacher"]).to(DEVICE).eval()
        self.network.load(weights)
        self.members, self.is_object = torch.tensor(L.MEMBERS), torch.tensor(L.IS_OBJECT)
        self.same_group = torch.tensor(L.IN_GROUP[L.GROUP_OF])

    def predict(self, photo: sets.Photo) -> Tensor:
        """Return H x W x classes: the mean probabilities of the photo and of its mirror image."""
        size = [round(side * (TOKENS / photo.labels.size) ** 0.5 / 2) * 2 * PIXELS_PER_PATCH for side in photo.labels.shape]
        pixels = standardise(F.interpolate(torch.tensor(photo.rgb).permute(2, 0, 1)[None] / 255, size, mode="bilinear"))
        pixels, backbone = torch.cat([pixels, pixels.flip(3)]), self.network.backbone
        with torch.autocast(DEVICE, torch.bfloat16):
            energies, _ = self.network.decoder(backbone(backbone.embed(pixels, torch.tensor([[0.0, 0, 1, 1]] * 2))), pixels)
        p = F.interpolate(-energies.float().permute(0, 3, 1, 2), photo.labels.shape, mode="bilinear").softmax(1)
        return (p[0] + p[1].flip(2)).permute(1, 2, 0) / 2 + 1e-9

    def __call__(self, photo: sets.Photo, name: str) -> None:
        p, labels, owners = self.predict(photo), torch.tensor(photo.labels).long(), torch.tensor(photo.owners).long()
        if name == "labelme":  # whose scenery is a weaker model's
            labels[labels < L.PERSON] = L.OUTSIDE

        # An instance has one class, so its pixels share their probabilities.
        sums = torch.zeros(256, len(L.CLASSES)).index_add_(0, owners[owners > 0], p[owners > 0])
        pooled = F.normalize(sums, p=1, dim=1)[owners]
        denied = (owners >= sets.DETECTED) & ((pooled * self.same_group[labels]).sum(2) < LEAST_AGREEMENT)
        # A rickshaw's box is often read as its driver.
        denied |= (owners > 0) & self.same_group[labels][..., L.BICYCLE] & (p[..., L.PERSON] + p[..., L.RIDER] > SURE_OF_OBJECT)
        labels[denied], owners[denied] = L.VOID, 0
        allowed = torch.where(owners[..., None] > 0, pooled, p) * self.members[labels]
        chance, best = F.normalize(allowed, p=1, dim=2, eps=1e-30).max(2)

        # A thin rim of an object's class around its mask is the teacher's coarser edge.
        is_open = ((labels == L.ANYTHING) | (labels == L.OUTSIDE)) & (owners == 0)
        objects = is_open & (p[..., self.is_object].sum(2) > 0.15)
        rim = objects & dilate(owners > 0, 3) & ~dilate(~dilate(~objects, 2), 2)
        labels = torch.where(is_open, torch.where(objects, L.VOID, L.NO_OBJECT), labels)
        sure = chance > torch.where(is_open & self.is_object[best], SURE_OF_OBJECT, SURE)
        labels = torch.where(rim, L.NO_OBJECT, torch.where(sure, best, labels))
        photo.labels, photo.owners = labels.byte().cpu().numpy(), owners.byte().cpu().numpy()


if __name__ == "__main__":
    work = Path(sys.argv[2])
    names = [*sets.BOXED, "labelme", "camvid", "coco-fit"]
    shards.label_all(partial(Teacher, work / "teacher.safetensors"), Path(sys.argv[1]), names, work / "objects", work / "taught")
