"""Segment Anything in PyTorch, as it comes and on a photo's own tokens."""

from typing import Any

import torch
import transformers

PATCH, GRID = 16, 64


def load_sam() -> Any:
    """Load SAM ViT-B with PyTorch's fused attention."""
    return transformers.SamModel.from_pretrained("facebook/sam-vit-base", attn_implementation="sdpa").eval()


def standardise(pixels: torch.Tensor) -> torch.Tensor:
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    return (pixels / 255 - mean.view(3, 1, 1)) / deviation.view(3, 1, 1)


def about_the_centre(queries: int, keys: int, table: torch.Tensor) -> torch.Tensor:
    """Return the rows of a table of relative positions for a side that may be shorter than the trained one."""
    return table[torch.arange(queries)[:, None] - torch.arange(keys) + len(table) // 2]


def embed(sam: Any, pixels: torch.Tensor) -> torch.Tensor:
    """Run the encoder on 1 x 3 x H x W standardised pixels, whose sides are whole patches up to 1024."""
    encoder = sam.vision_encoder
    x = encoder.patch_embed.projection(pixels).permute(0, 2, 3, 1)
    x = x + encoder.pos_embed[:, : x.shape[1], : x.shape[2]]
    for layer in encoder.layers:
        layer.attn.get_rel_pos = about_the_centre
        x = layer(x)
    embedding: torch.Tensor = encoder.neck(x)
    return embedding


def decode(
    sam: Any, embedding: torch.Tensor, clicks: list[list[float]], box: list[float], earlier: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return all four masks and their scores. A click is x, y and 1 if it is on the object."""
    rows, cols = embedding.shape[2:]
    points = torch.tensor(clicks)[None, None] if clicks else None
    sparse, dense = sam.prompt_encoder(
        input_points=None if points is None else points[..., :2],
        input_labels=None if points is None else points[..., 2].long(),
        input_boxes=torch.tensor(box)[None, None] if box else None,
        input_masks=None if earlier is None else earlier[None, None],
    )
    places = sam.get_image_wide_positional_embeddings()[:, :, :rows, :cols]
    both = [sam.mask_decoder(embedding, places, sparse, dense[:, :, :rows, :cols], several) for several in (False, True)]
    return torch.cat([answer[0][0, 0] for answer in both]), torch.cat([answer[1][0, 0] for answer in both])
