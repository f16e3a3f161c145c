"""Scores FOLDER/pairs.json with cityscapesscripts, and prints the result as `eval --json` does."""
import base64
import contextlib
import json
import math
import os
import sys

import numpy as np
from PIL import Image

np.in1d = lambda a, b: np.isin(a, b).ravel()  # NumPy 2.4 dropped it

from cityscapesscripts.evaluation import evalInstanceLevelSemanticLabeling as instances  # noqa: E402
from cityscapesscripts.evaluation import evalPixelLevelSemanticLabeling as pixels  # noqa: E402
from cityscapesscripts.helpers.labels import labels  # noqa: E402

CARAVAN = 29
label_id = np.zeros(256, np.uint8)
for label in labels:
    if not label.ignoreInEval:
        label_id[label.trainId] = label.id


def array(m):
    pix = list(base64.b64decode(m["Pix"])) if isinstance(m["Pix"], str) else m["Pix"]
    return np.array(pix).reshape(m["H"], m["W"])


os.chdir(sys.argv[1])
pairs = json.load(open("pairs.json"))
for n, pair in enumerate(pairs):
    truth, result = pair["Truth"], pair["Result"]
    ids = label_id[array(truth["Labels"])].astype(np.uint16)
    Image.fromarray(ids.astype(np.uint8)).save(f"{n}.truth.png")
    for i, o in enumerate(truth["Objects"] or []):
        if not o["Crowd"]:
            kind = CARAVAN if o["Class"] < 0 else int(label_id[o["Class"]])
            ids[array(truth["Owners"]) == i + 1] = kind * 1000 + i
    Image.fromarray(ids).save(f"{n}.instances.png")

    Image.fromarray(label_id[array(result["Labels"])]).save(f"{n}.result.png")
    with open(f"{n}.txt", "w") as listing:
        for found in result["Instances"]:
            name = f"{n}.mask{found['ID']}.png"
            Image.fromarray(array(result["Owners"]) == found["ID"]).save(name)
            print(name, label_id[found["Class"]], found["Score"], file=listing)


def files(suffix):
    return [os.path.abspath(f"{n}.{suffix}") for n in range(len(pairs))]


for args in instances.args, pixels.args:
    args.quiet, args.JSONOutput, args.predictionPath = True, False, os.getcwd()
instances.args.gtInstancesFile = "gtInstances.json"
instances.writeDict2JSON = lambda *_: None  # its caches, which NumPy 2.4 cannot write
pixels.args.evalInstLevelScore = False
with contextlib.redirect_stdout(sys.stderr):
    iou = pixels.evaluateImgLists(files("result.png"), files("truth.png"), pixels.args)
    ap = instances.evaluateImgLists(files("txt"), files("instances.png"), instances.args)["averages"]


def known(scores):
    return {name: value for name, value in scores if not math.isnan(value)}


print(json.dumps({
    "miou": iou["averageScoreClasses"], "iou": known(iou["classScores"].items()),
    "map": ap["allAp"], "ap": known((name, c["ap"]) for name, c in ap["classes"].items()),
    "map50": ap["allAp50%"], "ap50": known((name, c["ap50%"]) for name, c in ap["classes"].items()),
}))
