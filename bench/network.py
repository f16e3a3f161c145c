"""The backbone as PyTorch users run it."""

import torch
import transformers

WIDTH = 384


def load_backbone() -> torch.nn.Module:
    """Load DINOv2-small with PyTorch's fused attention."""
    model: torch.nn.Module = transformers.AutoModel.from_pretrained("facebook/dinov2-small", attn_implementation="sdpa")
    return model.eval()


class Features(torch.nn.Module):
    """Maps 1 x 3 x H x W bytes to the normalised patch tokens of blocks 3, 6, 9 and 12, side by side."""

    def __init__(self, backbone: torch.nn.Module) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        mean = torch.tensor([0.485, 0.456, 0.406], dtype=pixels.dtype).view(3, 1, 1)
        deviation = torch.tensor([0.229, 0.224, 0.225], dtype=pixels.dtype).view(3, 1, 1)
        states = self.backbone((pixels / 255 - mean) / deviation, output_hidden_states=True).hidden_states
        return torch.cat([torch.nn.functional.layer_norm(states[i][:, 1:], (WIDTH,), eps=1e-6) for i in (3, 6, 9, 12)], -1)
