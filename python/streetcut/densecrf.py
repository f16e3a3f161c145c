"""pydensecrf's classes and constants. docs/pydensecrf.md lists where they differ."""

import enum
import operator
import uuid
from collections.abc import Buffer, Sequence
from numbers import Number
from typing import Any, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from streetcut import _child
from streetcut.eigen import _checked

type Floats = NDArray[np.float32]
type Compatibility = float | Buffer
type Widths = float | Sequence[float]

# A smaller result is copied out of the shared memory, as a process may have only so many mappings.
_LARGE = 1 << 20


class KernelType(enum.IntEnum):
    """How a kernel's parameters would be learned. Inference is the same for all three."""

    CONST_KERNEL = 0
    DIAG_KERNEL = 1
    FULL_KERNEL = 2


class NormalizationType(enum.IntEnum):
    NO_NORMALIZATION = 0
    NORMALIZE_BEFORE = 1
    NORMALIZE_AFTER = 2
    NORMALIZE_SYMMETRIC = 3


CONST_KERNEL, DIAG_KERNEL, FULL_KERNEL = KernelType
NO_NORMALIZATION, NORMALIZE_BEFORE, NORMALIZE_AFTER, NORMALIZE_SYMMETRIC = NormalizationType


def _snapshot(array: NDArray) -> NDArray:
    return _child.current().memory.copy(array)


def _widths(sigma: Any, axes: int) -> list[float]:
    return [min(abs(float(sigma[axis] if np.ndim(sigma) else sigma)), 1e30) for axis in range(axes)]


def _whole(number: Any) -> int:
    return int(number) if isinstance(number, float | np.floating) else operator.index(number)


class Unary:
    """Unary energies, for DenseCRF.setUnary."""

    _energies: Floats


class ConstUnary(Unary):
    def __init__(self, u: Buffer) -> None:
        self._energies = _snapshot(_checked(u, "u", 2))


class LogisticUnary(Unary):
    """The product of labels × features and features × points."""

    def __init__(self, L: Buffer, f: Buffer) -> None:
        self._energies = _snapshot(_checked(L, "L", 2) @ _checked(f, "f", 2))


class DenseCRF:
    """A fully connected CRF on nvar points with nlabels labels."""

    def __init__(self, nvar: SupportsIndex, nlabels: SupportsIndex, *_: object, **__: object) -> None:
        self._shape = _whole(nlabels), _whole(nvar)
        self._width, self._height = self._shape[1], 1
        self._unary: Floats | None = None
        self._terms: list[dict[str, object]] = []
        self._token = uuid.uuid4().hex  # by which the child knows the lattices that it has built

    def setUnary(self, u: Unary) -> None:
        if not isinstance(u, Unary):
            raise TypeError(f"u is a {type(u).__name__}, and must be a Unary")
        if u._energies.shape != self._shape:
            raise ValueError(f"Bad shape for unary energy (Need {self._shape}, got {u._energies.shape})")
        self._unary, self._token = u._energies, uuid.uuid4().hex

    def setUnaryEnergy(self, u: Buffer, f: Buffer | None = None) -> None:
        """Set the energies, as labels × points. With f, they are u @ f."""
        self.setUnary(ConstUnary(u) if f is None else LogisticUnary(u, f))

    def addPairwiseEnergy(
        self, features: Buffer, compat: Compatibility, kernel: int = DIAG_KERNEL, normalization: int = NORMALIZE_SYMMETRIC
    ) -> None:
        """Add a Gaussian kernel on features × points, each already divided by its σ.

        compat is the weight of the Potts model, or what each pair of labels costs, as a diagonal or a matrix.
        """
        values = _checked(features, "features", 2)
        if values.shape[1] != self._shape[1]:
            raise ValueError(f"Bad shape for pairwise energy (Need (?, {self._shape[1]}), got {values.shape})")
        self._add(compat, kernel, normalization, values=_snapshot(values), sigma=[1] * len(values))

    def _add(self, compat: Any, kernel: int, normalization: int, **term: object) -> None:
        KernelType(operator.index(kernel))
        term["normalisation"] = ("raw", "before", "after", "symmetric")[NormalizationType(operator.index(normalization))]
        labels = self._shape[0]
        if isinstance(compat, Number) and (weight := float(cast(float, compat))) >= 0:
            term["weight"] = weight
        elif isinstance(compat, Number):
            term.update(weight=1, compatibility=np.full(labels, -weight, np.float32))
        else:
            costs = _checked(compat, "compat", min(max(memoryview(compat).ndim, 1), 2))
            if set(costs.shape) != {labels}:
                raise ValueError(f"Bad shape for compat (Need ({labels},) or {(labels, labels)}, got {costs.shape})")
            term.update(weight=1, compatibility=(costs + costs.T) / 2)
        self._terms.append(term)
        self._token = uuid.uuid4().hex

    def _ask(self, child: _child.Child, marginals: Floats, **request: object) -> str:
        unary = np.zeros(self._shape, np.float32) if self._unary is None else self._unary
        model = {"width": self._width, "height": self._height, "labels": self._shape[0], "unary": unary, "terms": self._terms}
        return child.ask(infer={"token": self._token, "marginals": marginals, **model, **request})["result"]

    def _rows(self, Q: Floats) -> Floats:
        if not isinstance(Q, np.ndarray) or Q.dtype != np.float32:
            raise TypeError("Q must be an array of float32, as startInference returns")
        if Q.shape != self._shape:
            raise ValueError(f"Bad shape for Q (Need {self._shape}, got {Q.shape})")
        return Q.T

    def inference(self, niter: SupportsIndex) -> Floats:
        """Run mean field, and return the marginals as labels × points, in Fortran order."""
        with _child.turn() as child:
            rows = child.memory.empty(self._shape[::-1], np.float32)
            self._ask(child, rows, iterations=max(0, _whole(niter)))
        return (child.memory.private(rows) if rows.nbytes >= _LARGE else rows.copy()).T

    def startInference(self) -> tuple[Floats, Floats, Floats]:
        """Return the marginals of the unaries alone, and two empty arrays for stepInference."""
        return self.inference(0), np.empty((0, 0), np.float32), np.empty((0, 0), np.float32)

    def stepInference(self, Q: Floats, tmp1: Floats, tmp2: Floats) -> None:
        """Take one step of mean field, in Q."""
        rows = self._rows(Q)
        with _child.turn() as child:
            stepped = child.memory.copy(rows)  # so that a step that is interrupted leaves Q whole
            self._ask(child, stepped, iterations=1, resume=True)
        rows[...] = stepped

    def klDivergence(self, Q: Floats) -> float:
        """Return Q's negated entropy plus its expected energy, in which each pair counts twice."""
        with _child.turn() as child:
            return float(self._ask(child, self._rows(Q), divergence=True))


class DenseCRF2D(DenseCRF):
    """A DenseCRF on the pixels of a picture, row by row."""

    def __init__(self, w: SupportsIndex, h: SupportsIndex, nlabels: SupportsIndex, *_: object, **__: object) -> None:
        super().__init__(_whole(w) * _whole(h), nlabels)
        self._width, self._height = _whole(w), _whole(h)

    def addPairwiseGaussian(
        self, sxy: Widths, compat: Compatibility, kernel: int = DIAG_KERNEL, normalization: int = NORMALIZE_SYMMETRIC
    ) -> None:
        """Add a kernel on position, with one σ or one for each of x and y."""
        sigma = _widths(sxy, 2)
        if 1 <= min(sigma) <= max(sigma) <= min(10, self._width / 6, self._height / 6):
            self._add(compat, kernel, normalization, position=True, sigma=sigma)
        else:  # pydensecrf's lattice then differs from the Gaussian that a convolution would give
            positions = np.indices((self._height, self._width), np.float32)[::-1]
            self._add(compat, kernel, normalization, values=_snapshot(positions), sigma=sigma)

    def addPairwiseBilateral(
        self,
        sxy: Widths,
        srgb: Widths,
        rgbim: Buffer,
        compat: Compatibility,
        kernel: int = DIAG_KERNEL,
        normalization: int = NORMALIZE_SYMMETRIC,
    ) -> None:
        """Add a kernel on position and on the colours of h × w × 3 bytes."""
        photo, wanted = _checked(rgbim, "rgbim", 3, np.uint8), (self._height, self._width, 3)
        if photo.shape != wanted:
            raise ValueError(
                f"Bad shape for pairwise bilateral (Need {wanted}, got {photo.shape}). "
                "For other than RGB, give addPairwiseEnergy the features of utils.create_pairwise_bilateral"
            )
        self._add(compat, kernel, normalization, position=True, colour=_snapshot(photo), sigma=_widths(sxy, 2) + _widths(srgb, 3))
