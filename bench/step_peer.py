"""A training step of the default network (pipeline/model/boxes.go) in PyTorch.

A step has 64 x 24 patches, as in streetcut.
It has the class, box and quality losses and fused AdamW. It leaves out the ncut loss, reading the
view and averaging the weights, which streetcut's step includes.

Usage: step_peer.py float32|bfloat16
"""

import json
import sys

import torch
from torch import Tensor, nn
from torch.nn import functional as f

from measure import warm_median

ROWS, COLS, CLASSES, SAMPLES = 24, 64, 19, 2048


def conv(inputs: int, outputs: int, size: int = 1, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, size, padding=size // 2 * dilation, dilation=dilation)


def norm_relu(x: Tensor) -> Tensor:
    return f.relu(f.layer_norm(x.permute(0, 2, 3, 1), x.shape[1:2])).permute(0, 3, 1, 2)


class Stage(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        super().__init__()
        self.up, self.guide, self.refine = conv(inputs, 4 * outputs), conv(outputs, outputs, size), conv(outputs, outputs, 3)

    def forward(self, x: Tensor, guide: Tensor) -> Tensor:
        x = f.relu(self.guide(guide) + f.pixel_shuffle(self.up(x), 2))
        return f.relu(self.refine(x) + x)


class Module(nn.Module):
    def __init__(self, dilations: list[int], outputs: int) -> None:
        super().__init__()
        self.enter, self.leave = conv(256, 128), conv(32, outputs)
        self.dilated = nn.ModuleList(conv(128, 128, 3, dilation) for dilation in dilations)
        self.first, self.second = Stage(128, 64, 1), Stage(64, 32, 3)

    def forward(self, x: Tensor, middle: Tensor, fine: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        for layer in self.dilated:
            x = layer(norm_relu(x)) + x
        x = norm_relu(x)
        middle = self.first(x, middle)
        return x, middle, self.second(middle, fine)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed, self.stem, self.down = conv(1536, 256), conv(12, 32, 3), conv(128, 64)
        self.context, self.ncuts = Module([1, 2, 4], CLASSES), Module([1, 2, 4, 8, 1], 5)

    def forward(self, features: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        x, stem = f.relu(self.embed(features)), f.relu(self.stem(cells))
        context = self.context(self.context.enter(x), self.down(f.pixel_unshuffle(stem, 2)), stem)
        ncuts = self.ncuts(self.ncuts.enter(x) + context[0], context[1], context[2])
        return self.context.leave(context[2]), self.ncuts.leave(ncuts[2])


def box_losses(outputs: Tensor, truth: Tensor) -> Tensor:
    """Return 1 - GIoU plus the quality's loss, for 4 x N distances to the sides."""

    def area(sides: Tensor) -> Tensor:
        return (sides[0] + sides[2]) * (sides[1] + sides[3])

    box = 8 * outputs[:4].exp()
    shared, hull = area(torch.minimum(box, truth)), area(torch.maximum(box, truth))
    union = area(box) + area(truth) - shared
    iou = shared / union
    return (2 - iou - union / hull).mean() + f.binary_cross_entropy_with_logits(outputs[4], iou.detach())


def main() -> None:
    network = Network()
    for weight in network.parameters():
        if weight.dim() == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)

    maps = torch.randn(1, 1536, ROWS, COLS), torch.randn(1, 12, 4 * ROWS, 4 * COLS)
    features, cells = (x.contiguous(memory_format=torch.channels_last) for x in maps)
    labels, sampled = torch.randint(CLASSES, (1, 4 * ROWS, 4 * COLS)), torch.randint(16 * ROWS * COLS, (SAMPLES,))
    truth = 1 + 20 * torch.rand(4, SAMPLES)

    def step() -> None:
        with torch.autocast("cpu", enabled=sys.argv[1] == "bfloat16"):
            logits, boxes = network(f.dropout2d(features, 0.2), cells)
        loss = f.cross_entropy(logits.float(), labels) + box_losses(boxes[0].flatten(1)[:, sampled].float(), truth)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 4)
        optimiser.step()

    print(json.dumps({"seconds": warm_median(step, 25)}))


if __name__ == "__main__":
    main()
