"""Write PyTorch's answers to three prompts on a generated picture, for the test of Segment Anything.

Usage: python bench/sam_vectors.py pipeline/sam/testdata/answers.safetensors
"""

import sys

import torch
from safetensors.torch import save_file

from sam_network import PATCH, decode, embed, load_sam, standardise

ROWS, COLS = 15, 18


def picture() -> torch.Tensor:
    """Return the bytes that testPicture in network_test.go draws, as 1 x 3 x H x W."""
    y, x = torch.meshgrid(torch.arange(ROWS * PATCH), torch.arange(COLS * PATCH), indexing="ij")
    disc, bar = (x - 100) ** 2 + (y - 120) ** 2 < 3600, (x >= 130) & (x < 260) & (y >= 60) & (y < 110)
    return torch.stack([torch.where(bar, 220, x // 4), torch.where(disc, 230, y // 2), (x // 9 + y // 7) % 2 * 30 + x * y % 23])[None]


def main() -> None:
    with torch.inference_mode():
        sam = load_sam()
        embedding = embed(sam, standardise(picture().float()))
        answers = [decode(sam, embedding, [[90.5, 130.5, 1]], [], None), decode(sam, embedding, [], [130.0, 60, 260, 110], None)]
        answers.append(decode(sam, embedding, [[90.5, 130.5, 1], [145.5, 95.5, 0]], [], answers[0][0][3]))
        save_file({"logits": torch.stack([a[0] for a in answers]), "scores": torch.stack([a[1] for a in answers])}, sys.argv[1])


if __name__ == "__main__":
    main()
