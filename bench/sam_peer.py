"""Segment Anything in PyTorch.

Usage: sam_peer.py time float32|bfloat16 own|square PHOTO    time the encoder, on the photo's own tokens or on the padded square
       sam_peer.py compare STREETCUT WORK PHOTO ...          give both the same prompts, and print the mean IoUs
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from PIL import Image

from measure import warm_median
from sam_network import GRID, PATCH, decode, embed, load_sam, standardise

SIZE = (1024, 320)  # whole patches, which streetcut does not resize
OBJECTS, LEAST_SIDE = 3, 60  # of each photo; a smaller one is drawn from a crop


def pixels_of(photo: Path, square: bool) -> torch.Tensor:
    pixels = standardise(torch.from_numpy(np.array(Image.open(photo).convert("RGB"))).permute(2, 0, 1)[None].float())
    return torch.nn.functional.pad(pixels, (0, GRID * PATCH - pixels.shape[3], 0, GRID * PATCH - pixels.shape[2])) if square else pixels


def answer(sam: Any, embedding: torch.Tensor, clicks: list[list[float]], box: list[float]) -> Any:
    """Choose among the readings as streetcut does, and return the mask at the photo's size."""
    masks, scores = decode(sam, embedding, clicks, box, None)
    if clicks:
        inner, area, outer = ((masks[:, : SIZE[1] // 4] > level).sum((1, 2)) for level in (1, 0, -1))
        scores += 0.3 * inner / (outer + 1) + 0.04 * (area + 1).log() + torch.tensor([0, 0.1, 0, 0])
    logits = masks[1 + scores[1:].argmax()]
    if box:
        logits = decode(sam, embedding, clicks, box, logits)[0][0]
    return (torch.nn.functional.interpolate(logits[None, None], scale_factor=4, mode="bilinear")[0, 0, : SIZE[1], : SIZE[0]] > 0).numpy()


def compare(streetcut: str, work: Path, photos: list[Path]) -> dict[str, float]:
    """Prompt with the box and the middle of the larger instances that the street model finds."""
    sam, resized, out = load_sam(), work / "resized.png", work / "mask.png"
    ious: dict[str, list[float]] = {"float32": [], "auto": [], "square": []}
    for photo in photos:
        Image.open(photo).resize(SIZE).save(resized)
        subprocess.run([streetcut, "segment", resized, "--out", work / "found"], check=True, capture_output=True)
        found = json.loads((work / "found/resized.json").read_text(encoding="utf-8"))["instances"]
        own, square = (embed(sam, pixels_of(resized, padded)) for padded in (False, True))
        for x, y, w, h in [instance["box"] for instance in found if min(instance["box"][2:]) >= LEAST_SIDE][:OBJECTS]:
            middle = [x + w // 2, y + h // 2]
            prompts: list[tuple[str, list[list[float]], list[float]]] = [
                (f"--box={x},{y},{w},{h}", [], [x, y, x + w, y + h]),
                (f"--point={middle[0]},{middle[1]}", [[middle[0] + 0.5, middle[1] + 0.5, 1]], []),
            ]
            for flag, clicks, box in prompts:
                for name, precision, embedding in (("float32", "float32", own), ("auto", "auto", own), ("square", "auto", square)):
                    command = [streetcut, "--precision", precision, "mask", str(resized), flag, "--out", str(out)]
                    subprocess.run(command, check=True, capture_output=True)
                    ours, theirs = np.array(Image.open(out)) > 0, answer(sam, embedding, clicks, box)
                    ious[name].append(float((ours & theirs).sum() / (ours | theirs).sum()))
    return {"prompts": len(ious["auto"]), **{name: mean(values) for name, values in ious.items()}}


def main() -> None:
    with torch.inference_mode():
        if sys.argv[1] == "compare":
            print(json.dumps(compare(sys.argv[2], Path(sys.argv[3]), [Path(photo) for photo in sys.argv[4:]])))
            return
        dtype = getattr(torch, sys.argv[2])
        sam, pixels = load_sam().to(dtype), pixels_of(Path(sys.argv[4]), sys.argv[3] == "square").to(dtype)
        print(json.dumps({"seconds": warm_median(lambda: embed(sam, pixels), 3)}))


if __name__ == "__main__":
    main()
