import importlib
import os

import numpy as np
import pytest


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@pytest.fixture
def peer():
    try:
        return importlib.import_module("pydensecrf.densecrf")
    except ImportError:
        missing("install pydensecrf with bench/install-pydensecrf")


@pytest.fixture
def peer_utils(peer):
    return importlib.import_module("pydensecrf.utils")


@pytest.fixture
def backbone():
    if not os.environ.get("STREETCUT_BACKBONE"):
        missing("set STREETCUT_BACKBONE to the model.safetensors of facebook/dinov2-small")


@pytest.fixture
def scene():
    """A photo of four regions, its labels, and noisy probabilities of them as L×H×W."""
    random, (y, x) = np.random.default_rng(0), np.indices((70, 100))
    truth = (x + y // 3 > 60) + 2 * (y + x // 5 > 45)
    photo = np.array([[40, 90, 200], [200, 60, 50], [60, 170, 70], [220, 210, 90]])[truth] + random.normal(0, 6, (70, 100, 3))
    odds = np.exp(1.5 * (np.arange(4)[:, None, None] == truth) + random.normal(0, 1, (4, 70, 100)))
    return photo.clip(0, 255).astype(np.uint8), truth, (odds / odds.sum(0)).astype(np.float32)
