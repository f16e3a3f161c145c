"""The losses of the classes and of the similarity. Boxes are -x0, -y0, x1, y1 in cells, as in pipeline/ncut."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from street import labels as L
from street.network import unshuffle

WEIGHTS = {"class": 2, "class IoU": 0.8, "box": 1.5, "quality": 0.7, "assignment": 0.5, "pull": 0.3, "mask": 1.5}
EDGE_WEIGHT = 3
# The S squared at which a cell is as likely to join an instance as to join none.
NO_INSTANCE = 0.25**4


def overlaps(a: list[Tensor], b: list[Tensor]) -> tuple[Tensor, Tensor]:
    """Return the IoU and the generalised IoU of boxes that are given side by side."""

    def area(box: list[Tensor]) -> Tensor:
        return (box[0] + box[2]).relu() * (box[1] + box[3]).relu()

    shared, around = (area([pick(p, q) for p, q in zip(a, b, strict=True)]) for pick in (torch.minimum, torch.maximum))
    union = area(a) + area(b) - shared + 1e-6
    return shared / union, shared / union - 1 + union / (around + 1e-6)


class Losses(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.members = nn.Buffer(torch.tensor(L.MEMBERS).float())
        self.in_group = nn.Buffer(torch.tensor(L.IN_GROUP).float())
        self.is_background = nn.Buffer(torch.tensor(L.IS_BACKGROUND).float())

    def forward(self, energies: Tensor, outputs: Tensor, labels: Tensor, owners: Tensor, boxes: Tensor, groups: Tensor) -> Tensor:
        """Return the terms, in the order of WEIGHTS."""
        p, labels = (-energies.float()).softmax(3), labels.long()
        by_group = torch.stack([(p * members).sum(3) for members in self.in_group], 3)
        return torch.stack([*self.classes(p, labels), *self.instances(outputs.float(), by_group, labels, owners, boxes, groups)])

    def classes(self, p: Tensor, labels: Tensor) -> list[Tensor]:
        """Return the cross-entropy on sets of classes, which weighs both sides of an edge more, and 1 - the soft mean IoU."""
        allowed, value = self.members[labels], labels[:, None].float()
        at_edge = (F.max_pool2d(value, 3, 1, 1) + F.max_pool2d(-value, 3, 1, 1))[:, 0] > 0
        weight = (labels != L.VOID) * (1 + (EDGE_WEIGHT - 1) * at_edge)
        entropy = -(weight * ((p * allowed).sum(3) + 1e-8).log()).mean()
        known = (labels < len(L.CLASSES))[..., None]
        both, true, found = ((x * known).sum((0, 1, 2)) for x in (p * allowed, allowed, p))
        present = true / (true + 200)
        return [entropy, (present * (1 - both / (true + found - both + 1))).sum() / (present.sum() + 1e-3)]

    def instances(self, outputs: Tensor, by_group: Tensor, labels: Tensor, owners: Tensor, boxes: Tensor, groups: Tensor) -> list[Tensor]:
        """Follow the cut's last step softly: each cell joins an instance by its similarity to that one's mean.
        Tensors are B x cells x instances."""

        def quarters(x: Tensor) -> list[Tensor]:
            return list(unshuffle(x[..., None]).flatten(1, 2).split(1, 2))

        def of_own_group(chances: list[Tensor]) -> Tensor:
            return sum(chance * groups[:, None, :, g] for g, chance in enumerate(chances))

        rows, cols = (torch.arange(n, device=outputs.device) + 0.5 for n in outputs.shape[1:3])
        x, y = torch.meshgrid(cols, rows, indexing="xy")
        box = (8 * outputs[..., :4].clamp(-6, 6).exp() + torch.stack([-x, -y, x, y], 2)).flatten(1, 2)
        quality, look = outputs[..., 4].flatten(1), outputs[..., 5:].flatten(1, 2)

        numbers = torch.arange(1, boxes.shape[1] + 1, device=outputs.device)
        inside = [quarter == numbers for quarter in quarters(owners)]
        share = torch.stack(inside).float().mean(0)
        area = share.sum(1)
        weight = share * (area[:, None] + 4) ** -0.75  # so that small instances count nearly as much as large ones
        total = weight.sum() + 1
        iou, giou = overlaps(list(box.split(1, 2)), list(boxes[:, None].unbind(3)))

        vote = share * (quality.detach().sigmoid()[..., None] ** 2 + 1e-3)
        means = vote.mT @ torch.cat([box, look], 2) / (vote.sum(1)[..., None] + 1e-9)
        centre = means[..., 4:]
        apart = (look.square().sum(2, keepdim=True) - 2 * look @ centre.mT + centre.square().sum(2)[:, None]).relu()
        fit = overlaps(list(box.split(1, 2)), list(means[:, None, :, :4].unbind(3)))[0]
        sharp = (fit.square() * (-apart).exp()).square()
        joins = sharp / (NO_INSTANCE + of_own_group([(sharp * groups[:, None, :, g]).sum(2, keepdim=True) for g in range(len(L.GROUPS))]))

        chances = [quarters(chance) for chance in by_group.unbind(3)]
        background = self.is_background[labels]
        counts = quarters(background + (owners > 0))
        both = (joins * sum(of_own_group([c[i] for c in chances]) * inside[i] for i in range(4))).sum(1) / 4
        found = (joins * of_own_group([sum(c[i] * counts[i] for i in range(4)) for c in chances])).sum(1) / 4
        mask_iou, counted = both / (found + area - both + 1e-3), area / (area + 4)

        # The quality is the geometric mean of the box's IoU and the mask's, and 0 on a phantom.
        reached = (iou * mask_iou[:, None]).detach().clamp(0, 1).sqrt()
        phantom = 0.02 * F.avg_pool2d(by_group.detach().sum(3) * background, 2).flatten(1)
        entropy = (F.softplus(quality) * (weight.sum(2) + phantom) - quality * (weight * reached).sum(2)).sum()
        sums = [(weight * (1 - giou)).sum(), entropy, -(weight * (joins + 1e-3).log()).sum(), (weight * apart).sum()]
        return [*(term / total for term in sums), (counted * (1 - mask_iou)).sum() / (counted.sum() + 1)]
