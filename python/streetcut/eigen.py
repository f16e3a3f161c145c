"""pydensecrf's conversions to Eigen's types, for which NumPy's arrays stand in."""

from collections.abc import Buffer

import numpy as np
from numpy.typing import DTypeLike, NDArray

MatrixXf = VectorXf = np.ndarray


def _checked(value: Buffer, name: str, axes: int, dtype: DTypeLike = np.float32) -> NDArray:
    array = np.asarray(memoryview(value))
    if array.ndim != axes:
        raise ValueError(f"{name} has {array.ndim} dimensions, and must have {axes}")
    if array.dtype != dtype:
        raise ValueError(f"{name} has the dtype {array.dtype}, and must have {np.dtype(dtype)}")
    if not array.flags.c_contiguous:
        raise ValueError(f"{name} is not C-contiguous: pass it through numpy.ascontiguousarray")
    return array


def vectorXf(arr: Buffer) -> NDArray[np.float32]:
    return _checked(arr, "arr", 1).copy()


def matrixXf(arr: Buffer) -> NDArray[np.float32]:
    return _checked(arr, "arr", 2).copy("F")
