"""Changes the light and the weather of a batch of photos, B x 3 x H x W from 0 to 1."""

import torch
from torch import Tensor
from torch.nn import functional as F

from street import labels as L


def uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return torch.empty(len(like), channels, 1, 1, device=like.device).uniform_(low, high)


def log_uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return low * (high / low) ** uniform(like, 0, 1, channels)


def enlarge(small: Tensor, like: Tensor) -> Tensor:
    return F.interpolate(small, like.shape[2:], mode="bilinear")


def clouds(like: Tensor, rows: int, cols: int, channels: int = 1) -> Tensor:
    return enlarge(torch.rand(len(like), channels, rows, cols, device=like.device), like)


def along(like: Tensor, axis: int) -> Tensor:
    """Return 0 to 1 down the rows (axis 2) or along the columns (3)."""
    return torch.linspace(0, 1, like.shape[axis], device=like.device).view(-1, *[1] * (3 - axis))


def tint(like: Tensor, warmth: Tensor) -> Tensor:
    """Return colours from blue at a warmth of -1 to that of sodium lamps at 1, in linear light."""
    return torch.cat([0.6 * warmth, -0.2 * warmth, -1.2 * warmth], 1).exp() * log_uniform(like, 0.88, 1.14, 3)


def recolour(rgb: Tensor) -> Tensor:
    grey = rgb.mean(1, keepdim=True)
    chroma = rgb - grey
    turn = uniform(rgb, -0.3, 0.3) * uniform(rgb, 0, 1)
    chroma = chroma + turn * (chroma.roll(1, 1) - chroma.roll(-1, 1))
    rgb = grey + chroma * log_uniform(rgb, 0.6, 1.7) * (uniform(rgb, 0, 1) > 0.03)
    rgb = (rgb - 0.4) * log_uniform(rgb, 0.8, 1.3) + 0.4
    return (rgb.clamp(1e-4, 1) ** log_uniform(rgb, 0.7, 1.35) * log_uniform(rgb, 0.8, 1.25) * log_uniform(rgb, 0.93, 1.07, 3)).clamp(0, 1)


def lamps(rgb: Tensor, odds: Tensor) -> Tensor:
    """Return the light of a few lamps, with their glare and their streaks on the road, placed by a small map of odds."""
    count, (rows, cols) = 14, odds.shape[2:]
    spots = torch.multinomial(odds.flatten(1), count)[..., None, None]
    dy, dx = along(odds, 2) * (rows - 1) - spots // cols, along(odds, 3) * (cols - 1) - spots % cols
    radius = log_uniform(rgb, 0.6, 3.5, count)
    squared = (dx**2 + dy**2) / radius**2
    streak = (-((dx / radius) ** 2) / 2 - ((dy / radius - 14) / 7) ** 2).exp() * uniform(rgb, -0.2, 0.2, count).relu()
    light = (2 * (-squared).exp() + log_uniform(rgb, 0.01, 0.2, count) / (1 + squared / 3) + streak) * (uniform(rgb, 0, 1, count) < 0.7)
    colours = torch.cat([uniform(rgb, 0.8, 1, count), uniform(rgb, 0.1, 1.4, count).clamp(max=1)], 2)
    colours = torch.cat([colours, colours[:, :, 1:] ** 2 * uniform(rgb, 0.2, 1.2, count)], 2)
    return enlarge(torch.einsum("bnhw,bnc->bchw", light, colours[..., 0]), rgb)


def night(rgb: Tensor, labels: Tensor) -> Tensor:
    """Put out the sky, and light the rest by pools, windows and lamps."""

    def where(*classes: int) -> Tensor:
        return torch.stack([labels == label for label in classes], 1).any(1, keepdim=True).float()

    sky, green, built = enlarge(where(L.SKY), rgb), enlarge(where(L.VEGETATION), rgb), enlarge(where(L.BUILDING), rgb)
    # The sky also shows through leaves and past the edge of its label.
    daylight = (rgb * sky).sum((2, 3), keepdim=True) / (sky.sum((2, 3), keepdim=True) + 1)
    near = enlarge(F.max_pool2d(where(L.SKY), 7, 1, 3), rgb)
    alike = (1.3 - 4 * (rgb - daylight).abs().amax(1, keepdim=True)).clamp(0, 1) * (daylight.amax(1, keepdim=True) > 0.3)
    sky = torch.maximum(sky, alike * torch.maximum(green, near))

    down = along(rgb, 2)
    pools = clouds(rgb, 4, 7) ** 3 * log_uniform(rgb, 0.1, 1.3) * (0.08 + down**1.5) * tint(rgb, uniform(rgb, -0.3, 1))
    light = (log_uniform(rgb, 0.004, 0.1) * tint(rgb, uniform(rgb, -0.6, 0.8)) + pools) * (1 - green * uniform(rgb, 0, 0.8))
    windows = F.interpolate(torch.rand(len(rgb), 1, 40, 64, device=rgb.device), rgb.shape[2:]) < uniform(rgb, -0.02, 0.07)
    light = light + built * windows * clouds(rgb, 20, 30, 3) * uniform(rgb, 0.3, 2)
    glow = log_uniform(rgb, 0.0001, 0.04) * tint(rgb, uniform(rgb, -1, 0.9)) * (0.4 + 2 * down + 0.6 * clouds(rgb, 5, 6))
    odds = F.avg_pool2d(where(L.CAR, L.BUS, L.TRUCK) + 3 * where(L.POLE, L.LIGHT) + 0.15 * where(L.BUILDING, L.SKY) + 0.02, 2)
    lit = rgb**2.2 * light * (1 - sky)
    exposure = log_uniform(rgb, 0.012, 0.11) / (lit.mean((1, 2, 3), keepdim=True) + 1e-5)
    linear = lit * exposure + glow * sky + lamps(rgb, odds)
    grain = enlarge(torch.randn(len(rgb), 3, *labels.shape[1:], device=rgb.device), rgb) * log_uniform(rgb, 0.002, 0.035)
    return (linear.clamp(0, 1) ** (1 / 2.2) + grain - uniform(rgb, -0.02, 0.03).relu()).clamp(0, 1)


def rain(rgb: Tensor) -> Tensor:
    """Add haze, streaks, and drops on the glass."""
    haze = uniform(rgb, 0, 0.7) * (1 - 0.7 * along(rgb, 2)) * (0.7 + 0.3 * clouds(rgb, 3, 4))
    streaks = (clouds(rgb, 24, 400) - 0.85).relu() * uniform(rgb, -1, 3).relu()
    drops = ((clouds(rgb, 22, 36) - uniform(rgb, 0.75, 1.1)) * 12).clamp(0, 1)
    rgb = torch.lerp(rgb, enlarge(F.avg_pool2d(rgb, 16), rgb), drops)
    return (torch.lerp(rgb, uniform(rgb, 0.5, 0.85).expand_as(rgb), haze) + streaks).clamp(0, 1)


def change(rgb: Tensor, labels: Tensor, has_sky: Tensor) -> Tensor:
    """Make night of the first three photos if their sky is known, and rain on the next. Recolour all."""
    dark = torch.where(has_sky[:3, None, None, None], night(rgb[:3], labels[:3]), rgb[:3])
    rgb = recolour(torch.cat([dark, rain(rgb[3:4]), rgb[4:]]))
    return rgb + torch.randn_like(rgb) * uniform(rgb, -0.04, 0.02).relu()
