"""DINOv2-small in PyTorch and ONNX Runtime.

Usage: backbone_peer.py float32|bfloat16 PHOTO WIDTH HEIGHT    time PyTorch
       backbone_peer.py once PHOTO WIDTH HEIGHT                load it and run one photo
       backbone_peer.py export PHOTO WIDTH HEIGHT FOLDER       write float32.onnx and int8.onnx
       backbone_peer.py FILE.onnx PHOTO WIDTH HEIGHT           time ONNX Runtime
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from measure import warm_median

REPEATS = 3


def onnx_runtime(model: str, pixels: NDArray[np.float32]) -> float:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    session = onnxruntime.InferenceSession(model, options)
    return warm_median(lambda: session.run(None, {"pixels": pixels}), REPEATS)


def pytorch(mode: str, array: NDArray[np.float32]) -> float:
    import torch

    from network import Features, load_backbone

    dtype = torch.bfloat16 if mode == "bfloat16" else torch.float32
    model, pixels = Features(load_backbone()).to(dtype).eval(), torch.from_numpy(array).to(dtype)
    with torch.no_grad():
        if mode == "export":
            from onnxruntime.quantization import quantize_dynamic

            plain, quantised = (Path(sys.argv[5]) / name for name in ("float32.onnx", "int8.onnx"))
            torch.onnx.export(model, (pixels,), plain, input_names=["pixels"], dynamo=False)
            quantize_dynamic(plain, quantised, op_types_to_quantize=["MatMul"])
        elif mode == "once":
            model(pixels)
        else:
            return warm_median(lambda: model(pixels), REPEATS)
    return 0


def main() -> None:
    photo = Image.open(sys.argv[2]).convert("RGB").resize((int(sys.argv[3]), int(sys.argv[4])))
    pixels = np.asarray(photo, np.float32).transpose(2, 0, 1)[None].copy()
    if seconds := (onnx_runtime if sys.argv[1].endswith(".onnx") else pytorch)(sys.argv[1], pixels):
        print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
