"""Build streetcut, run it and its peers in turn on the same inputs, and print the tables."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from crf_tables import crf, solvers
from feature_tables import features
from measure import BENCH, Setup
from network_tables import agreement, backbone, whole
from sam_tables import anything
from survey_tables import surveys

SECTIONS = {section.__name__: section for section in (crf, solvers, backbone, whole, agreement, anything, features, surveys)}
# ONNX Runtime has no such switch, so it keeps AVX-512 where there is any.
AVX2 = {"STREETCUT_KERNELS": "avx2", "ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
DOWNLOAD = "import huggingface_hub as hub; print(hub.hf_hub_download('facebook/{}', 'model.safetensors'))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the image_2 folder of a data set in KITTI's layout")
    parser.add_argument("--only", nargs="+", choices=list(SECTIONS), default=list(SECTIONS))
    parser.add_argument("--avx2", action="store_true", help="hold streetcut and PyTorch to AVX2")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each short job, of which the median counts")
    arguments = parser.parse_args()
    photos = sorted(path for path in arguments.photos.iterdir() if path.suffix in (".jpg", ".png"))
    if arguments.avx2:
        os.environ.update(AVX2)
    for variable, model in (("STREETCUT_BACKBONE", "dinov2-small"), ("STREETCUT_SAM", "sam-vit-base")):
        if variable not in os.environ:
            os.environ[variable] = subprocess.check_output([sys.executable, "-c", DOWNLOAD.format(model)], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ["STREETCUT_HOME"] = str(work / "home")
        subprocess.run(["go", "build", "-o", work, ".", "./bench/probe"], cwd=BENCH.parent, check=True)
        subprocess.run([work / "streetcut", "version"], check=True)
        setup = Setup(photos, work, work / "streetcut", work / "probe", arguments.rounds)
        for name in arguments.only:
            SECTIONS[name](setup)


if __name__ == "__main__":
    main()
