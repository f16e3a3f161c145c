"""What the commands crf and segment do, on arrays."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from streetcut import _child

type Source = ArrayLike | str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The flags of `streetcut crf`."""

    start: Literal["unary", "convex"]
    iterations: int
    direction: Literal["vertex", "projection"]
    step: str | float
    tolerance: float
    bilateral: tuple[float, float, float] | Literal[0]
    spatial: tuple[float, float] | Literal[0]
    normalisation: Literal["symmetric", "none"]
    unary_kind: Literal["probabilities", "logits", "energies"]
    layout: Literal["hwl", "lhw"]
    confidence: float
    unknown: int | str
    labels: int


@dataclass(frozen=True, eq=False)
class Refined:
    labels: NDArray[np.unsignedinteger]  # a mask's own values, or else the numbers of the labels
    marginals: NDArray[np.float32] | None  # with the labels last
    energy: float
    bound: float | None  # no labelling has a lower energy
    within: float | None  # the fraction by which the energy is proven to be at most above the best
    iterations: int
    seconds: float


@dataclass(frozen=True)
class Instance:
    id: int  # its value in Segmented.ids
    name: str  # of its class
    score: float
    box: tuple[int, int, int, int]  # x, y, width and height
    area: int


@dataclass(frozen=True, eq=False)
class Segmented:
    classes: NDArray[np.uint8]  # each pixel's index in names
    ids: NDArray[np.uint16]  # each pixel's instance, or 0
    names: list[str]
    instances: list[Instance]  # by falling score
    shares: dict[str, float]
    sky_view_factor: float | None  # of a panorama


def _input(child: _child.Child, name: str, source: Source | None) -> dict[str, object]:
    if source is None:
        return {}
    if isinstance(source, str | os.PathLike):
        return {"name": os.fspath(source), "path": os.path.abspath(source)}
    if hasattr(source, "save") and len(getattr(source, "mode", "")) > 2 and name == "scores_or_mask":  # a Pillow mask of colours
        source.save(png := io.BytesIO(), "png", compress_level=1)
        return {"name": name, "array": child.memory.copy(np.frombuffer(png.getvalue(), np.uint8))}
    array, header = np.asarray(source), io.BytesIO()
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must be a path or an array of real numbers, and has the dtype {array.dtype}")
    dtype = np.dtype(np.float32) if array.dtype.kind == "f" and name == "scores_or_mask" else array.dtype
    np.lib.format.write_array_header_1_0(header, {"descr": dtype.str, "fortran_order": False, "shape": array.shape})
    file = child.memory.empty((header.tell() + array.size * dtype.itemsize,), np.uint8)
    file[: header.tell()] = np.frombuffer(header.getvalue(), np.uint8)
    file[header.tell() :].view(dtype).reshape(array.shape)[...] = array
    return {"name": name, "array": file}


def _photo(image: Source, grey: bool) -> Source:
    """Give a Pillow picture, and if asked grey or RGBA bytes, the three channels of a photo."""
    if isinstance(image, str | os.PathLike):
        return image
    if getattr(image, "mode", None) in ("1", "L", "LA", "P", "PA", "RGBA", "CMYK", "YCbCr", "HSV"):
        image = getattr(image, "convert")("RGB")  # noqa: B009
    array = np.asarray(image)
    if grey and array.dtype == np.uint8 and array.ndim == 2:
        return np.broadcast_to(array[..., None], (*array.shape, 3))
    return array[..., :3] if grey and array.dtype == np.uint8 and array.shape[2:] == (4,) else array


def refine(
    image: Source,
    scores_or_mask: Source,
    solver: Literal["nonconvex", "convex", "convex-loose", "meanfield", "none"] = "nonconvex",
    *,
    features: Source | None = None,
    compatibility: Source | None = None,
    kernels: Sequence[Mapping[str, float]] = (),
    stretch: bool = False,
    marginals: bool = False,
    **options: Unpack[Options],
) -> Refined:
    """Sharpen class scores or a rough mask with a dense CRF.

    image is a photo: a path, a Pillow picture, or H×W×3 bytes. Any other array is the features of a picture, a volume
    or a list of points. An array of integers without an axis of labels is a mask. Each of kernels is like
    {"w": 5, "xy": 60, "rgb": 13}.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"refine() has no option {min(unknown)!r}")
    if image is None or scores_or_mask is None:
        raise TypeError("refine() needs an image, and scores or a mask")
    if isinstance(void := options.get("unknown"), int | np.integer) and void < 0:  # a mask's values are those of 16 bits
        mask, options["unknown"] = np.asarray(scores_or_mask), np.iinfo(np.uint16).max
        scores_or_mask = np.where(mask == void, np.int32(options["unknown"]), mask)
    given = {name.replace("_", ""): np.array(value) for name, value in options.items() if value is not None}
    flags: dict[str, object] = {name: ",".join(map(str, value.ravel())) for name, value in given.items()}
    flags.update(solver=solver, stretch=bool(stretch), kernel=[",".join(f"{axis}={size}" for axis, size in k.items()) for k in kernels])
    with _child.turn() as child:
        inputs = {"photo": ("image", _photo(image, False)), "unary": ("scores_or_mask", scores_or_mask)}
        files = {field: _input(child, *source) for field, source in inputs.items()}
        files.update(features=_input(child, "features", features), compatibility=_input(child, "compatibility", compatibility))
        answer = child.ask(refine={"options": flags, "marginals": bool(marginals), **files})
        arrays = child.fetch(answer)
    return Refined(arrays[0], arrays[1] if marginals else None, **answer["result"])


def segment(
    image: Source,
    *,
    model: str | os.PathLike[str] = "street",
    instances: int = 0,
    min_score: float | None = None,
    precise: bool = False,
    projection: Literal["auto", "flat", "equirectangular"] = "auto",
) -> Segmented:
    """Find the classes and the instances in a photo: a path, a Pillow picture, or bytes that are RGB, RGBA or grey."""
    if instances < 0:
        raise ValueError("instances must be 0, for as many as there are, or more")
    name = os.path.abspath(model) if os.path.isfile(model) else os.fspath(model)
    least = None if min_score is None else float(min_score)
    options = {"model": name, "instances": int(instances), "precise": bool(precise), "minScore": least, "projection": projection}
    with _child.turn() as child:
        answer = child.ask(segment={"photo": _input(child, "image", _photo(image, True)), **options})
        classes, ids = child.fetch(answer)
    result = answer["result"]
    found = [Instance(i["id"], i["class"], i["score"], tuple(i["box"]), i["area"]) for i in result["instances"]]
    return Segmented(classes, ids, result["names"], found, result["shares"], result.get("skyViewFactor"))
