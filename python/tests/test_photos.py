import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import streetcut
from streetcut import utils


def test_refine_takes_scores_in_any_form(scene, tmp_path):
    photo, truth, p = scene
    Image.fromarray(photo).save(tmp_path / "a.png")
    np.savez_compressed(tmp_path / "p.npz", scores=p)
    first = streetcut.refine(photo, p, "convex", marginals=True)
    assert np.mean(first.labels == truth) > 0.99 and first.bound <= first.energy
    assert np.array_equal(first.marginals.argmax(2), first.labels)
    for image, scores in [
        (tmp_path / "a.png", tmp_path / "p.npz"),
        (Image.fromarray(photo).convert("RGBA"), p.transpose(1, 2, 0)),
        (photo, p.reshape(4, -1).astype(float)),
    ]:
        assert np.array_equal(streetcut.refine(image, scores, "convex").labels, first.labels)


def test_a_mask_keeps_its_values(scene):
    photo, truth, _ = scene
    for mask in (truth * 300, truth > 1):
        assert np.mean(streetcut.refine(photo, np.roll(mask, 1, 0)).labels[2:] == mask[2:]) > np.mean(np.roll(mask, 1, 0)[2:] == mask[2:])


@pytest.mark.parametrize("zero_unsure", [False, True])
def test_a_mask_with_a_count_of_labels_is_unary_from_labels(peer, scene, zero_unsure):
    photo, _, p = scene
    mask = np.array([0, 3, 7, 15])[p.argmax(0)]
    crf = peer.DenseCRF2D(100, 70, 21)
    crf.setUnaryEnergy(utils.unary_from_labels(mask, 21, 0.7, zero_unsure))
    crf.addPairwiseBilateral(5, 13, photo, 4)
    options = {"unknown": 0} if zero_unsure else {}
    ours = streetcut.refine(photo, mask, "meanfield", bilateral=(4, 5, 13), spatial=0, labels=21, confidence=0.7, **options)
    assert np.mean(ours.labels.ravel() == np.argmax(crf.inference(5), 0) + zero_unsure) > 0.999


def test_depth_volumes_and_points(scene):
    photo, truth, p = scene
    depth = (1000 * truth).astype(np.uint16)
    for result in (
        streetcut.refine(np.zeros_like(photo), p, features=depth, bilateral=0, spatial=0),
        streetcut.refine(depth, p, kernels=[{"w": 5, "x": 30, "y": 20, "f": 100}], compatibility=1 - np.eye(4)),
        streetcut.refine(depth.reshape(7, 10, 100), p.reshape(4, 7, 10, 100), kernels=[{"w": 5, "xyz": 20, "f0": 100}]),
        streetcut.refine(photo.reshape(-1, 3), p.reshape(4, -1).T, "convex"),
    ):
        assert np.mean(result.labels.ravel() == truth.ravel()) > 0.98


def test_coordinates_far_from_zero_keep_their_detail(scene):
    _, truth, p = scene
    points = 0.1 * truth.reshape(-1, 1) + [5_400_000.0]
    assert np.mean(streetcut.refine(points, p.reshape(4, -1), kernels=[{"w": 9, "f": 0.02}]).labels == truth.ravel()) > 0.98


@pytest.mark.parametrize("shape", [(1, 150, 128, 128), (150, 70, 100), (33, 33, 150), (150, 20, 300)])
def test_stretching_finds_the_labels(scene, shape):
    result = streetcut.refine(scene[0], np.zeros(shape), iterations=1, unary_kind="logits", stretch=True, marginals=True)
    assert result.marginals.shape == (70, 100, 150)


def test_other_masks_and_many_bands(scene):
    photo, truth, p = scene
    scribbles = np.where(np.indices(truth.shape)[0] % 9 == 0, truth, -1).astype(np.int8)
    colours = Image.fromarray((np.eye(4, 3) * 255).astype(np.uint8)[truth])
    assert np.mean(streetcut.refine(photo, scribbles, unknown=-1, confidence=None).labels == truth) > 0.97
    assert len(np.unique(streetcut.refine(photo, colours).labels)) == 4
    assert np.mean(streetcut.refine(photo, p, features=np.dstack([truth] * 16)).labels == truth) > 0.99


def test_mistakes_name_their_cause(scene):
    photo, _, p = scene
    with pytest.raises(ValueError, match="scores_or_mask: the array is 4×70×50"):
        streetcut.refine(photo, p[:, :, :50])
    with pytest.raises(ValueError, match="solver"):
        streetcut.refine(photo, p, "fast")
    with pytest.raises(TypeError, match="iteration"):
        streetcut.refine(photo, p, iteration=3)
    with pytest.raises(FileNotFoundError):
        streetcut.refine("absent.jpg", p)
    assert streetcut.refine(photo, p[:, :, :50], stretch=True).labels.shape == (70, 100)


def test_segment_gives_what_the_command_does(backbone, scene, tmp_path):
    Image.fromarray(scene[0]).save(tmp_path / "a.png")
    subprocess.run([sys.executable, "-m", "streetcut", "--home", "home", "segment", "a.png", "--out", "out"], cwd=tmp_path, check=True)
    found, written = streetcut.segment(scene[0]), json.loads((tmp_path / "out/a.json").read_text())
    assert np.array_equal(found.classes, Image.open(tmp_path / "out/a.classes.png"))
    assert np.array_equal(found.ids, Image.open(tmp_path / "out/a.instances.png"))
    assert found.shares == written["shares"] and found.names[0] == "road" and found.sky_view_factor is None
    assert [instance.id for instance in found.instances] == [instance["id"] for instance in written["instances"]]
