"""streetcut's network against PyTorch and ONNX Runtime."""

import os
import shutil
from functools import cache, partial
from pathlib import Path
from statistics import median
from time import perf_counter

from measure import Run, Setup, heading, in_turn, row, run, script
from server import Server

SIZES = [(644, 476), (1246, 378), (1036, 518)]  # whole patches
FOLDER_PHOTOS = 24


@cache
def precisions() -> list[str]:
    """PyTorch emulates bfloat16, many times slower, where the processor lacks it."""
    flags = Path("/proc/cpuinfo").read_text(encoding="utf-8") if Path("/proc/cpuinfo").exists() else "bf16"
    return ["float32", "bfloat16"] if "bf16" in flags and "STREETCUT_KERNELS" not in os.environ else ["float32"]


@cache
def pytorch(photo: Path, width: int, height: int) -> dict[str, Run]:
    return {precision: script("backbone_peer.py", precision, photo, width, height) for precision in precisions()}


def fastest(runs: dict[str, Run]) -> Run:
    return min(runs.values(), key=lambda one: one.seconds)


def backbone(setup: Setup) -> None:
    peak = run(setup.probe, "peak").report["flops"]
    columns = [f"PyTorch {precision}" for precision in precisions()]
    columns += ["ONNX Runtime", "ONNX Runtime int8", "streetcut float32", "streetcut", "ratio", "of the peak"]
    heading(f"Backbone (the peak is {peak / 1e9:.0f} GFLOP/s)", ["pixels", *columns])
    for width, height in SIZES:
        given = (setup.photos[0], width, height)
        script("backbone_peer.py", "export", *given, setup.work)
        peers = {**pytorch(*given), "onnx": script("backbone_peer.py", setup.work / "float32.onnx", *given)}
        quantised = script("backbone_peer.py", setup.work / "int8.onnx", *given)
        exact, ours = (run(setup.probe, "backbone", precision, *given) for precision in ("float32", "auto"))
        cells = [one.cell() for one in (*peers.values(), quantised, exact, ours)]
        share = ours.report["operations"] / ours.seconds / peak
        row(f"{width}×{height}", *cells, f"**{fastest(peers).seconds / ours.seconds:.2f}×**", f"{100 * share:.0f}%")


def upload(setup: Setup) -> Run:
    """Time POST /api/v1/segment on photos that the server has not seen."""
    server, times = Server(setup.streetcut), []
    for photo in setup.photos[:6]:
        start = perf_counter()
        server.upload("segment", photo=photo)
        times.append(perf_counter() - start)
    return Run({"seconds": median(times[1:] or times)}, sum(times), server.stop())


def segment(setup: Setup, photos: list[Path]) -> Run:
    """Return the wall time of the command, for each photo."""
    shutil.rmtree(setup.work / "out", ignore_errors=True)
    result = run(setup.streetcut, "segment", *photos, "--out", setup.work / "out")
    result.report["seconds"] = result.wall / len(photos)
    return result


def whole(setup: Setup) -> None:
    heading("Whole jobs", ["work", "peer", "peer's time", "streetcut", "ratio"])

    def compare(work: str, name: str, peer: Run, ours: Run) -> None:
        row(work, name, peer.cell(), ours.cell(), f"**{peer.seconds / ours.seconds:.2f}×**")

    given = (setup.photos[0], *SIZES[1])
    alone = pytorch(*given)
    compare("upload to result", "PyTorch's float32 backbone alone", alone["float32"], upload(setup))
    folder = segment(setup, setup.photos[:FOLDER_PHOTOS])
    compare("`segment`, for each photo", "PyTorch's backbone alone", fastest(alone), folder)
    for precision in precisions():
        compare("the same", f"Mask2Former Swin-T, {precision}", script("mask2former_peer.py", precision, setup.photos[0]), folder)
    peer, ours = in_turn(setup.rounds, partial(script, "backbone_peer.py", "once", *given), partial(segment, setup, setup.photos[:1]))
    compare("start to first result", "import, load, backbone alone", peer, ours)
    peer = fastest({precision: script("step_peer.py", precision) for precision in precisions()})
    for optimiser, name in (("adamw", "AdamW"), ("muon", "Muon")):
        compare(f"training step, {name}", "PyTorch, AdamW", peer, run(setup.probe, "step", optimiser, setup.work / "features"))


def agreement(setup: Setup) -> None:
    same = run(setup.probe, "agreement", *setup.photos).report["same"]
    print(f"\nThe default precision gives {100 * same:.2f}% of the pixels the class that float32 gives them.")
