"""Scores RESULTS against the Cityscapes folder ROOT with cityscapesscripts, as `eval --json` prints it.

The scripts find each photo's results themselves, by the pattern of its name.
"""
import contextlib
import glob
import json
import math
import os
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

vars(np)["in1d"] = lambda a, b: np.isin(a, b).ravel()  # NumPy 2.4 dropped it

from cityscapesscripts.evaluation import evalInstanceLevelSemanticLabeling as instances  # noqa: E402
from cityscapesscripts.evaluation import evalPixelLevelSemanticLabeling as pixels  # noqa: E402

root, results = sys.argv[1:]


def score(script: Any, suffix: str) -> Any:
    script.args.quiet, script.args.JSONOutput, script.args.predictionPath = True, False, results
    truths = sorted(glob.glob(f"{root}/gtFine/val/*/*_gtFine_{suffix}.png"))
    with contextlib.redirect_stdout(sys.stderr):
        return script.evaluateImgLists([script.getPrediction(*order(script, t)) for t in truths], truths, script.args)


def order(script: Any, truth: str) -> tuple[Any, Any]:
    return (script.args, truth) if script is pixels else (truth, script.args)


def known(scores: Iterable[tuple[str, float]]) -> dict[str, float]:
    return {name: value for name, value in scores if not math.isnan(value)}


instances.args.gtInstancesFile = os.path.join(root, "gtInstances.json")
instances.writeDict2JSON = lambda *_: None  # its caches, which NumPy 2.4 cannot write
pixels.args.evalInstLevelScore = False
iou, ap = score(pixels, "labelIds"), score(instances, "instanceIds")["averages"]
classes = ap["classes"].items()
json.dump({
    "miou": iou["averageScoreClasses"], "iou": known(iou["classScores"].items()),
    "map": ap["allAp"], "ap": known((name, c["ap"]) for name, c in classes),
    "map50": ap["allAp50%"], "ap50": known((name, c["ap50%"]) for name, c in classes),
}, sys.stdout)
