"""pydensecrf's helpers, which make unary energies and features."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float32]


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise AssertionError(message)  # which is what pydensecrf's callers catch


def unary_from_labels(labels: ArrayLike, n_labels: int, gt_prob: float, zero_unsure: bool = True) -> Floats:
    """Return labels × points of energies, for a labelling that is right with the probability gt_prob.

    With zero_unsure, the value 0 favours no label, and the value v is label v − 1.
    """
    _require(0 < gt_prob < 1, "gt_prob must be above 0 and below 1")
    values = np.ravel(labels)
    if values.dtype.kind not in "iub":
        raise IndexError(f"labels must be integers, and have the dtype {values.dtype}")
    table = np.where(np.eye(n_labels, dtype=bool), gt_prob, (1 - gt_prob) / (n_labels - 1))  # a column for each value
    if zero_unsure:
        table = np.column_stack([np.full(n_labels, 1 / n_labels), table])
    return np.take(-np.log(table).astype(np.float32), values, axis=1)


def unary_from_softmax(sm: ArrayLike, scale: float | None = None, clip: float | None = 1e-5) -> Floats:
    """Return labels × points of energies, for probabilities whose first axis is the labels.

    They are first mixed with the share 1 − scale of the uniform distribution, and raised to at least clip.
    """
    p = np.asarray(sm)
    if scale is not None:
        _require(0 < scale <= 1, "scale must be above 0 and at most 1")
        p = scale * p + (1 - scale) / len(p)
    if clip is not None:
        p = p.clip(clip, 1.0)
    energies = np.log(p).reshape(len(p), -1).astype(np.float32, "C", copy=False)
    return np.negative(energies, out=energies)


def _features(sdims: Sequence[float], shape: Sequence[int], bands: int) -> Floats:
    """Return each point's position over σ, with room for some bands after it."""
    if len(sdims) > len(shape):
        raise IndexError(f"there are {len(sdims)} sdims for {len(shape)} axes")
    features = np.empty((len(shape) + bands, *shape), np.float32)
    for axis, position in enumerate(np.indices(shape, np.float32, sparse=True)):
        features[axis] = position / np.float32(sdims[axis] if axis < len(sdims) else 1)
    return features


def create_pairwise_gaussian(sdims: Sequence[float], shape: Sequence[int]) -> Floats:
    """Return features × points for addPairwiseEnergy: each point's index along each axis, over that axis's σ."""
    return _features(sdims, shape, 0).reshape(len(sdims), -1)


def create_pairwise_bilateral(sdims: Sequence[float], schan: float | Sequence[float], img: ArrayLike, chdim: int = -1) -> Floats:
    """Return the features of create_pairwise_gaussian, and then each channel over its σ.

    chdim is the axis of the channels. −1 means that there is none, and not that it is the last.
    """
    bands = np.asarray(img)[None] if chdim == -1 else np.moveaxis(np.asarray(img), chdim, 0)
    features = _features(sdims, bands.shape[1:], len(bands))
    channels = features[-len(bands) :]
    channels[...] = bands
    for band, sigma in enumerate(np.full(len(bands), schan) if np.ndim(schan) == 0 else np.asarray(schan)):
        channels[band] /= np.float32(sigma)
    return features.reshape(len(features), -1)


def compute_unary(labels: ArrayLike, M: int, GT_PROB: float = 0.5) -> Floats:
    """An old name of unary_from_labels."""
    logging.getLogger(__name__).warning("compute_unary is an old name: call unary_from_labels")
    return unary_from_labels(labels, M, GT_PROB)


def softmax_to_unary(sm: ArrayLike, GT_PROB: float = 1) -> Floats:
    """An old name of unary_from_softmax, which does not clip."""
    logging.getLogger(__name__).warning("softmax_to_unary is an old name: call unary_from_softmax")
    return unary_from_softmax(sm, GT_PROB, clip=None)
