"""Write PyTorch's DINOv2 features of a generated picture, for the backbone's test.

Usage: python bench/backbone_vectors.py pipeline/backbone/testdata/features.safetensors
"""

import sys

import torch
from safetensors.torch import save_file

from network import Features, load_backbone

ROWS, COLS, PATCH = 4, 7, 14


def picture() -> torch.Tensor:
    """Return the bytes that testPicture in backbone_test.go draws, as 1 x 3 x H x W."""
    y, x = torch.meshgrid(torch.arange(ROWS * PATCH), torch.arange(COLS * PATCH), indexing="ij")
    disc = (x - 60) ** 2 + (y - 25) ** 2 < 400
    return torch.stack([2 * x + y, torch.where(disc, 230, 3 * y), (x // 9 + y // 7) % 2 * 120 + x * y % 23])[None]


def main() -> None:
    with torch.inference_mode():
        save_file({"features": Features(load_backbone())(picture().float())[0].contiguous()}, sys.argv[1])


if __name__ == "__main__":
    main()
