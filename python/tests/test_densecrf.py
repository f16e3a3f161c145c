"""The same calls go to pydensecrf and to streetcut."""

import numpy as np
import pytest

import streetcut.densecrf as dcrf
from streetcut import eigen, utils

MATRIX = np.random.default_rng(1).uniform(-1, 1, (4, 4)).astype(np.float32) - 3 * np.eye(4, dtype=np.float32)


def started(module, scene):
    crf = module.DenseCRF2D(100, 70, 4)
    crf.setUnaryEnergy(utils.unary_from_softmax(scene[2]))
    return crf


def agree(ours, theirs, tolerance):
    ours, theirs = np.array(ours), np.array(theirs)
    assert (ours.shape, ours.dtype, ours.flags.f_contiguous) == (theirs.shape, theirs.dtype, theirs.flags.f_contiguous)
    assert np.abs(ours - theirs).mean() < tolerance
    assert np.mean(ours.argmax(0) == theirs.argmax(0)) > 0.99


@pytest.mark.parametrize("compat", [2, -0.5, np.float32(1.5), np.array([-1, -2, 0, -3], np.float32), MATRIX])
@pytest.mark.parametrize("normalization", range(4))
def test_each_compatibility_and_normalisation(peer, scene, compat, normalization):
    def solve(module):
        crf, weak = started(module, scene), compat * np.float32(0.02 if normalization == 0 else 1)
        crf.addPairwiseGaussian((3, 2), weak, module.KernelType.FULL_KERNEL, normalization)
        crf.addPairwiseBilateral((20, 30), (13, 9, 20), scene[0], weak, normalization=normalization)
        return crf.inference(3)

    agree(solve(dcrf), solve(peer), 0.004 if normalization == 3 else 1e-3)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 4, 6, 7, 11, 16])
def test_points_of_any_dimension(peer, dimensions):
    random = np.random.default_rng(dimensions)
    features = random.normal(0, 4 / dimensions, (dimensions, 3001)).astype(np.float32)
    unary = random.uniform(0, 2, (5, 3001)).astype(np.float32)

    def solve(module):
        crf = module.DenseCRF(3001, 5)
        crf.setUnaryEnergy(unary)
        crf.addPairwiseEnergy(features, 3)
        crf.addPairwiseEnergy(features[:1].copy(), 1)
        return crf.inference(4)

    agree(solve(dcrf), solve(peer), 1e-3)


@pytest.mark.parametrize("labels", [1, 2, 300])
def test_a_volume_with_few_or_many_labels(peer, labels):
    random = np.random.default_rng(2)
    volume, unary = random.integers(0, 4000, (5, 9, 11), np.uint16), random.uniform(0, 9, (labels, 495)).astype(np.float32)

    def solve(module):
        crf = module.DenseCRF(np.prod(volume.shape), labels)
        crf.setUnaryEnergy(unary)
        crf.addPairwiseEnergy(utils.create_pairwise_bilateral((1, 3, 3), 900, volume), 4)
        return crf.inference(5)

    agree(solve(dcrf), solve(peer), 1e-4)


@pytest.mark.parametrize("sxy", [(0.5, 0.7), (40, np.inf)])
def test_a_gaussian_that_is_very_narrow_or_wide(peer, scene, sxy):
    def solve(module):
        crf = started(module, scene)
        crf.addPairwiseGaussian(sxy, 3)
        return crf.inference(5)

    agree(solve(dcrf), solve(peer), 1e-4)


def test_steps_and_their_divergence(peer, scene):
    def steps(module):
        crf = started(module, scene)
        crf.addPairwiseEnergy(utils.create_pairwise_gaussian((3, 3), (70, 100)), 1)
        crf.addPairwiseBilateral(30, 13, scene[0], MATRIX)
        q, a, b = crf.startInference()
        divergences = []
        for _ in range(3):
            divergences.append(crf.klDivergence(q))
            crf.stepInference(q, a, b)
        np.testing.assert_allclose(q, crf.inference(3), atol=1e-5)
        return q, divergences

    (ours, our_divergences), (theirs, their_divergences) = steps(dcrf), steps(peer)
    agree(ours, theirs, 1e-3)
    np.testing.assert_allclose(our_divergences, their_divergences, rtol=1e-3)


def test_other_unaries(peer):
    weights, features = MATRIX[:, :3].copy(), np.linspace(0, 1, 30, dtype=np.float32).reshape(3, 10)
    certain = np.where(np.eye(4, 10) + np.eye(4, 10, 4) + np.eye(4, 10, 8), 0, np.inf).astype(np.float32)
    for unary in (lambda m: m.LogisticUnary(weights, features), lambda m: m.ConstUnary(certain), None):
        results = []
        for module in (dcrf, peer):
            crf = module.DenseCRF(10, 4)
            if unary:
                crf.setUnary(unary(module))
            results.append(crf.inference(2))
        agree(*results, 1e-6)


def test_it_has_the_names(peer, peer_utils):
    names = {name for name in dir(peer) if name[0].isupper()} - {"Number"}
    assert names <= set(dir(dcrf))
    assert all(getattr(dcrf, constant.name) == constant for constant in [*peer.KernelType, *peer.NormalizationType])
    assert {name for name in dir(peer.DenseCRF2D) if name[0] != "_"} <= set(dir(dcrf.DenseCRF2D))
    assert {name for name in dir(peer_utils) if "_" in name[1:-1] and name[0] != "_"} <= set(dir(utils))


U, PHOTO = np.zeros((2, 12), np.float32), np.zeros((3, 4, 3), np.uint8)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda crf: crf.setUnaryEnergy(U.astype(float)),
        lambda crf: crf.setUnaryEnergy(U.reshape(2, 3, 4)),
        lambda crf: crf.setUnaryEnergy(np.asfortranarray(U)),
        lambda crf: crf.setUnaryEnergy(U[:1]),
        lambda crf: crf.setUnaryEnergy(U.tolist()),
        lambda crf: crf.setUnaryEnergy(None),
        lambda crf: crf.addPairwiseEnergy(U[:, :5].copy(), 1),
        lambda crf: crf.addPairwiseGaussian(3, np.zeros((2, 2, 2), np.float32)),
        lambda crf: crf.addPairwiseGaussian(3, np.zeros(2)),
        lambda crf: crf.addPairwiseGaussian(3, [1, 2]),
        lambda crf: crf.addPairwiseGaussian((3,), 1),
        lambda crf: crf.addPairwiseBilateral(3, 3, PHOTO.astype(np.float32), 1),
        lambda crf: crf.addPairwiseBilateral(3, 3, np.zeros((4, 3, 3), np.uint8), 1),
        lambda crf: crf.addPairwiseBilateral(3, 3, np.zeros((3, 4, 4), np.uint8), 1),
        lambda crf: crf.inference("5"),
    ],
)
def test_a_mistake_raises_the_same_type(peer, mistake):
    with pytest.raises((ValueError, TypeError, IndexError)) as theirs:
        mistake(peer.DenseCRF2D(4, 3, 2))
    with pytest.raises(theirs.type):
        mistake(dcrf.DenseCRF2D(4, 3, 2))


def test_features_that_no_lattice_holds_are_refused():
    for features, cause in ((np.full((1, 12), np.nan, np.float32), "NaN"), (np.zeros((17, 12), np.float32), "17 features")):
        crf = dcrf.DenseCRF(12, 2)
        crf.addPairwiseEnergy(features, 1)
        with pytest.raises(ValueError, match=cause):
            crf.inference(1)


def test_inputs_are_copied_and_results_stay():
    unary = np.zeros((2, 200_000), np.float32)
    crfs = [dcrf.DenseCRF(200_000, 2) for _ in range(8)]
    for i, crf in enumerate(crfs):
        unary[1] = i
        crf.setUnaryEnergy(unary)
    results = [crf.inference(1)[0, 5:] for crf in crfs]
    np.testing.assert_allclose([result[-1] for result in results], 1 / (1 + np.exp(-np.arange(8))), rtol=1e-5)


def test_a_matrix_is_a_copy_in_fortran_order():
    matrix = eigen.matrixXf(MATRIX)
    assert np.array_equal(matrix, MATRIX) and matrix.flags.f_contiguous and not np.shares_memory(eigen.vectorXf(MATRIX[0]), MATRIX)


def test_the_helpers(peer_utils, scene):
    photo, truth, p = scene
    for name, *arguments in [
        ("unary_from_labels", truth, 3, 0.7),
        ("unary_from_labels", truth.astype(np.uint8), 21, 0.6, False),
        ("compute_unary", truth, 4),
        ("unary_from_softmax", p),
        ("unary_from_softmax", p.astype(float), 0.8, None),
        ("unary_from_softmax", p.astype(np.float16), None, 0.1),
        ("softmax_to_unary", p),
        ("softmax_to_unary", p, 0.9),
        ("create_pairwise_gaussian", (1, 2.5, 3), (4, 5, 6)),
        ("create_pairwise_bilateral", (3, 4), 7, truth),
        ("create_pairwise_bilateral", (3, 4), (5, 6, 7), photo, 2),
        ("create_pairwise_bilateral", (3, 4), (0.1,), p, 0),
    ]:
        ours = getattr(utils, name)(*arguments)
        np.testing.assert_allclose(ours, getattr(peer_utils, name)(*arguments), rtol=1e-5, atol=1e-6, strict=True, err_msg=name)
        assert ours.flags.c_contiguous
    with pytest.raises(AssertionError):
        utils.unary_from_labels(truth, 4, 1)
