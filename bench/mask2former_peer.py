"""Time Mask2Former with Swin-T on a photo, in PyTorch. Its weights are random, which costs the same.

Usage: mask2former_peer.py float32|bfloat16 PHOTO
"""

import json
import sys

import numpy as np
import torch
import transformers
from PIL import Image

from measure import warm_median


def main() -> None:
    dtype, photo = getattr(torch, sys.argv[1]), Image.open(sys.argv[2]).convert("RGB")
    swin = transformers.SwinConfig(out_features=["stage1", "stage2", "stage3", "stage4"])
    model = transformers.Mask2FormerForUniversalSegmentation(transformers.Mask2FormerConfig(backbone_config=swin, num_labels=19)).eval()
    whole_cells = [-(-side // 32) * 32 for side in photo.size]
    pixels = torch.from_numpy(np.array(photo.resize(whole_cells))).permute(2, 0, 1)[None] / 255
    with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, enabled=dtype == torch.bfloat16):
        print(json.dumps({"seconds": warm_median(lambda: model(pixel_values=pixels), 3)}))


if __name__ == "__main__":
    main()
