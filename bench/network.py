"""The backbone as PyTorch users run it."""

import torch
import transformers

WIDTH = 384


def load_backbone() -> torch.nn.Module:
    """Load DINOv2-small with PyTorch's fused attention."""
    model: torch.nn.Module = transformers.AutoModel.from_pretrained("facebook/dinov2-small", attn_implementation="sdpa")
    return model.eval()


def standardise(pixels: torch.Tensor) -> torch.Tensor:
    """Map 1 x 3 x H x W bytes to ImageNet's mean and deviation."""
    mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
    deviation = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
    return (pixels / 255 - mean) / deviation


def features(model: torch.nn.Module, pixels: torch.Tensor) -> torch.Tensor:
    """Return the normalised patch tokens of blocks 3, 6, 9 and 12, side by side."""
    states = model(pixels, output_hidden_states=True).hidden_states
    return torch.cat([torch.nn.functional.layer_norm(states[i][:, 1:], (WIDTH,), eps=1e-6) for i in (3, 6, 9, 12)], -1)
