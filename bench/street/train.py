"""Train the street model.

Usage: python -m street.train DATA WORK --minutes N    (reads WORK/objects, and writes WORK/street.safetensors)
"""

import argparse
import hashlib
import os
import time
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor
from torch.nn import functional as F

from street import cockpits, sets, weather
from street import labels as L
from street.losses import WEIGHTS, Losses
from street.network import DEVICE, TOKENS, Network, norm, standardise
from street.views import Shape, Source, Views

BACKBONE = "dinov2-small"
SHAPES = [Shape(34, 68, 16), Shape(44, 56, 15)]
SHARES = {"cityscapes": 43, "kitti": 7, "labelme": 9, "camvid": 2, "coco-fit": 9, "dhaka": 15, "highway": 11, "dawn": 4}
WITH_SKY = ("cityscapes", "kitti", "labelme", "camvid")
FROM_A_CAR = ("cityscapes", "kitti", "camvid", "dawn")
DECODER_RATE, BACKBONE_RATE, DEPTH_DECAY = 1.5e-3, 5e-4, 0.9
# The last block of a few photos in each batch is held near DINOv2's own, so that it still tells apart what users add.
ANCHORED, ANCHOR_WEIGHT = 3, 0.7
TERMS = "Non-commercial use only: trained on Cityscapes, KITTI (CC BY-NC-SA 3.0), LabelMe, CamVid, COCO, Dhaka-AI, DAWN and Highway."


class Trainer:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self.network, self.losses = Network(BACKBONE).to(DEVICE), Losses().to(DEVICE)
        self.weights = torch.tensor([*WEIGHTS.values(), ANCHOR_WEIGHT], device=DEVICE)
        blocks, decoder = self.network.backbone.blocks, dict(self.network.decoder.named_parameters())
        hidden = [name for name, p in decoder.items() if p.ndim == 2 and name not in ("context.classes.weight", "ncuts.boxes.weight")]
        groups = [{"params": [*b.up, *b.down], "lr": BACKBONE_RATE * DEPTH_DECAY ** (len(blocks) - i)} for i, b in enumerate(blocks, 1)]
        groups.append({"params": [p for name, p in decoder.items() if name not in hidden], "lr": 2 * DECODER_RATE})
        self.optimisers = [
            torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.05, fused=True),
            torch.optim.Muon([decoder[name] for name in hidden], DECODER_RATE, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        ]
        self.peaks = [(group, group["lr"]) for optimiser in self.optimisers for group in optimiser.param_groups]
        self.learned = [p for group, _ in self.peaks for p in group["params"]]
        if DEVICE == "cuda":
            torch._dynamo.config.recompile_limit = 32
            for module in (*blocks, self.network.decoder, self.losses):
                module.compile(dynamic=False)

    def step(self, batch: dict[str, Tensor], rate: float) -> Tensor:
        """Take a step at a share of the peak rates, and return the losses."""
        b, backbone = {name: value.to(DEVICE, non_blocking=True) for name, value in batch.items()}, self.network.backbone
        pixels = standardise(weather.change(b["rgb"].permute(0, 3, 1, 2).contiguous() / 255, b["labels"], b["has_sky"]))
        with torch.autocast(DEVICE, torch.bfloat16):
            tokens = backbone.embed(pixels, b["window"])
            with torch.no_grad():
                anchor = norm(backbone(tokens[-ANCHORED:], tuned=False)[-1])
            taps = backbone(tokens.requires_grad_())
            energies, outputs = self.network.decoder(taps, pixels)
        drift = 1 - F.cosine_similarity(norm(taps[-1][-ANCHORED:]), anchor, dim=2).mean()
        terms = torch.cat([self.losses(energies, outputs, b["labels"], b["owners"], b["boxes"], b["groups"]), drift[None]])
        (terms * self.weights).sum().backward()
        torch.nn.utils.clip_grad_norm_(self.learned, 3)
        for group, peak in self.peaks:
            group["lr"] = peak * rate
        for optimiser in self.optimisers:
            optimiser.step()
            optimiser.zero_grad()
        return terms.detach()

    def run(self, views: Views, minutes: float, out: Path) -> None:
        """Warm up, hold the rate, and lower it to 0 over the last 70% of the time. Save every minute."""
        workers = max(1, len(os.sched_getaffinity(0)) - 2)
        loader = torch.utils.data.DataLoader(views, None, num_workers=workers, pin_memory=DEVICE == "cuda", in_order=False)
        start, saved, recent = 0.0, 0, []
        for step, batch in enumerate(loader):
            done = (time.monotonic() - start) / 60 if start else 0
            recent.append(self.step(batch, max(0, min((step + 1) / 200, 1, (1 - done / minutes) / 0.7))))
            start = start or time.monotonic()
            if step % 200 == 0 or done >= minutes:
                means, recent = torch.stack(recent).mean(0), []
                terms = (f"{name} {value:.3f}" for name, value in zip([*WEIGHTS, "drift"], means.tolist(), strict=True))
                print(f"{done:.2f} min, step {step}:", *terms, flush=True)
                if not means.isfinite().all():
                    raise FloatingPointError("the loss is not finite")
                if done >= min(saved + 1, minutes):
                    self.network.save(out, self.card())
                    saved += 1
            if done >= minutes:
                return

    def card(self) -> dict:
        backbone = self.network.backbone
        digest = hashlib.sha256(Path(hf_hub_download(f"facebook/{BACKBONE}", "model.safetensors")).read_bytes()).hexdigest()
        return {
            "format": 3, "architecture": "fine", "tokens": TOKENS, "terms": TERMS,
            "classes": [{"name": name, "color": colour, "group": group} for name, colour, group, _ in L.CLASSES],
            "kernels": {"bilateral": {"weight": 1, "xy": 20, "rgb": 12}, "spatial": {"weight": 0, "xy": 1}, "normalisation": "symmetric"},
            "backbone": {"width": backbone.width, "depth": len(backbone.blocks), "sha256": digest},
        }  # fmt: skip


def views_of(data: Path, work: Path) -> Views:
    objects = work / "objects"
    sources = [Source(sets.load(data, name, objects), share, name in FROM_A_CAR, name in WITH_SKY) for name, share in SHARES.items()]
    return Views(sources, SHAPES, cockpits.cut_out(data / "dhaka"))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    a = parser.parse_args()
    a.work.mkdir(parents=True, exist_ok=True)
    Trainer().run(views_of(a.data, a.work), a.minutes, a.work / "street.safetensors")


if __name__ == "__main__":
    main()
