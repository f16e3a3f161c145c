"""DINOv2 with low-rank updates, and the `fine` preset of pipeline/model. Values are B x H x W x C, as there."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F

from street import labels as L

PATCH, PIXELS_PER_PATCH, TOKENS = 14, 16, 2400
RANK = 64
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LAYERS = [*(f"attention.attention.{name}" for name in ("query", "key", "value")), "attention.output.dense", "mlp.fc1", "mlp.fc2"]


def standardise(rgb: Tensor) -> Tensor:
    red, green, blue = rgb.unbind(1)
    return torch.stack([(red - 0.485) / 0.229, (green - 0.456) / 0.224, (blue - 0.406) / 0.225], 1)


def norm(x: Tensor, epsilon: float = 1e-6) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], eps=epsilon)


class Block(nn.Module):
    """A transformer block whose six matrices W become W + up x down."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.fixed = nn.ParameterDict({name.replace(".", "_"): nn.Parameter(w, requires_grad=False) for name, w in weights.items()})
        shapes = [weights[f"{name}.weight"].shape for name in LAYERS]
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)
        self.down = nn.ParameterList(torch.randn(RANK, inputs) / (3 * inputs) ** 0.5 for _, inputs in shapes)

    def forward(self, x: Tensor, tuned: bool = True) -> Tensor:
        def fixed(name: str) -> Tensor:
            return self.fixed[name.replace(".", "_")]

        def linear(x: Tensor, *layers: int) -> Tensor:
            weights = [fixed(f"{LAYERS[i]}.weight") + (self.up[i] @ self.down[i] if tuned else 0) for i in layers]
            return F.linear(x, torch.cat(weights), torch.cat([fixed(f"{LAYERS[i]}.bias") for i in layers]))

        def normed(name: str) -> Tensor:
            return F.layer_norm(x, x.shape[-1:], fixed(f"{name}.weight"), fixed(f"{name}.bias"), 1e-6)

        q, k, v = linear(normed("norm1"), 0, 1, 2).unflatten(2, (3, -1, 64)).permute(2, 0, 3, 1, 4)
        x = x + fixed("layer_scale1.lambda1") * linear(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2), 3)
        return x + fixed("layer_scale2.lambda1") * linear(F.gelu(linear(normed("norm2"), 4)), 5)


class Backbone(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        weights = {key: w.float() for key, w in load_file(hf_hub_download(f"facebook/{name}", "model.safetensors")).items()}
        positions = weights["embeddings.position_embeddings"]
        self.width = positions.shape[2]
        self.token = nn.Buffer(weights["embeddings.cls_token"] + positions[:, :1])
        self.positions = nn.Buffer(positions[:, 1:].unflatten(1, (37, 37)).permute(0, 3, 1, 2).contiguous())
        self.patch = nn.Buffer(weights["embeddings.patch_embeddings.projection.weight"].flatten(1))
        self.patch_bias = nn.Buffer(weights["embeddings.patch_embeddings.projection.bias"])
        prefixes = [f"encoder.layer.{i}." for i in range(sum(key.endswith("norm1.weight") for key in weights))]
        self.blocks = nn.ModuleList(Block({k.removeprefix(p): w for k, w in weights.items() if k.startswith(p)}) for p in prefixes)

    def embed(self, pixels: Tensor, window: Tensor) -> Tensor:
        """Return the tokens, with the positions that they have in a photo of which the window is a part."""
        rows, cols = (side // PIXELS_PER_PATCH for side in pixels.shape[2:])
        with torch.autocast(pixels.device.type, enabled=False):
            pixels = F.interpolate(pixels, (rows * PATCH, cols * PATCH), mode="bicubic", antialias=True)
            y, x = ((torch.arange(n, device=pixels.device) + 0.5) / n for n in (rows, cols))
            corners = window[:, None, None]
            places = corners[..., :2] + torch.stack(torch.meshgrid(x, y, indexing="xy"), 2) * (corners[..., 2:] - corners[..., :2])
            positions = F.grid_sample(self.positions, 2 * places.flatten(0, 1)[None] - 1, "bicubic", "border", False)
        patches = pixels.view(-1, 3, rows, PATCH, cols, PATCH).permute(0, 2, 4, 1, 3, 5).reshape(len(pixels), rows * cols, -1)
        tokens = F.linear(patches, self.patch, self.patch_bias) + positions.view(self.width, len(pixels), -1).permute(1, 2, 0)
        return torch.cat([tokens, self.token.expand(len(pixels), 1, -1)], 1)

    def forward(self, x: Tensor, tuned: bool = True) -> list[Tensor]:
        """Return the tokens after each quarter of the blocks."""
        taps = []
        for i, block in enumerate(self.blocks, 1):
            x = block(x, tuned)
            if i % (len(self.blocks) // 4) == 0:
                taps.append(x)
        return taps


class Conv(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int, gain: float, dilation: int = 1) -> None:
        super().__init__()
        self.size, self.dilation = size, dilation
        self.weight = nn.Parameter(torch.randn(outputs, size * size * inputs) * gain * (2 / (size * size * inputs)) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        if self.size == 1:
            return F.linear(x, self.weight, self.bias)
        kernel = self.weight.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)
        return F.conv2d(x.permute(0, 3, 1, 2), kernel, self.bias, padding=self.dilation, dilation=self.dilation).permute(0, 2, 3, 1)


def shuffle(x: Tensor) -> Tensor:
    return x.unflatten(3, (2, 2, -1)).transpose(2, 3).reshape(len(x), 2 * x.shape[1], 2 * x.shape[2], -1)


def unshuffle(x: Tensor, side: int = 2) -> Tensor:
    return x.unflatten(2, (-1, side)).unflatten(1, (-1, side)).transpose(2, 3).flatten(3)


def norm_relu(x: Tensor) -> Tensor:
    return norm(x, 1e-5).relu()


class Level(nn.Module):
    def __init__(self, inputs: int, channels: int, guides: int, dilations: list[int]) -> None:
        super().__init__()
        self.enter = Conv(inputs, (4 if guides else 1) * channels, 1, 0.7)
        self.guide = Conv(guides, channels, 1, 0.3) if guides else None
        self.blocks = nn.ModuleList(Conv(channels, channels, 3, 0.3, dilation) for dilation in dilations)

    def forward(self, x: Tensor, guide: Tensor | None = None) -> Tensor:
        x = self.enter(x) if self.guide is None else shuffle(self.enter(x)) + self.guide(guide)
        for block in self.blocks:
            x = x + block(norm_relu(x))
        return norm_relu(x)


class Decoder(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.stem = nn.ModuleList([Conv(64, 64, 1, 1), Conv(64, 64, 3, 0.7)])
        self.levels = nn.ModuleList([Level(features, 256, 0, [1, 2]), Level(256, 128, 256, [1, 2, 1]), Level(128, 64, 64, [1, 1])])
        self.context = nn.ModuleDict({"up": Conv(64, 128, 1, 1), "classes": Conv(32, 32, 1, 0.1)})
        self.ncuts = nn.ModuleDict({"refine": Conv(64, 64, 3, 1), "boxes": Conv(64, 16, 1, 0.1)})

    def forward(self, taps: list[Tensor], pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Return the energies of the classes at 8 x 8 cells a patch, and the similarity's features at 4 x 4."""
        features = torch.cat([norm(tap[:, :-1]) for tap in taps], 2).unflatten(1, (pixels.shape[2] // PIXELS_PER_PATCH, -1))
        if self.training:
            features = features * F.dropout(torch.ones_like(features[:, :1, :1]), 0.1)
        stem = self.stem[0](unshuffle(F.pad(pixels.permute(0, 2, 3, 1), (0, 1)), 4)).relu()
        stem = (stem + self.stem[1](stem)).relu()
        x = self.levels[2](self.levels[1](self.levels[0](features), unshuffle(stem)), stem)
        energies = self.context["classes"](shuffle(self.context["up"](x).relu()))
        return energies[..., : len(L.CLASSES)], self.ncuts["boxes"](self.ncuts["refine"](x).relu())


class Network(nn.Module):
    def __init__(self, backbone: str) -> None:
        super().__init__()
        self.backbone = Backbone(backbone)
        self.decoder = Decoder(4 * self.backbone.width)

    def learned(self) -> dict[str, Tensor]:
        """Return views of the trained weights, with the names and the shapes that streetcut reads."""
        tensors = {}
        for name, conv in self.decoder.named_modules():
            if isinstance(conv, Conv):
                tensors[f"{name}.weight"] = conv.weight.T.unflatten(0, (conv.size, conv.size, -1))
                tensors[f"{name}.bias"] = conv.bias
        for i, block in enumerate(self.backbone.blocks):
            for name, up, down in zip(LAYERS, block.up, block.down, strict=True):
                tensors[f"encoder.layer.{i}.{name}.up"], tensors[f"encoder.layer.{i}.{name}.down"] = up, down
        return {name: tensor.detach() for name, tensor in tensors.items()}

    def save(self, path: Path, card: dict) -> None:
        tensors = {name: tensor.bfloat16().contiguous().cpu() for name, tensor in self.learned().items()}
        save_file(tensors, path, {"streetcut": json.dumps(card)})

    def load(self, path: Path) -> None:
        saved = load_file(path)
        for name, tensor in self.learned().items():
            tensor.copy_(saved[name])
