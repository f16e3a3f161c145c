"""streetcut's CRF against pydensecrf, and against itself."""

from functools import partial
from operator import eq
from statistics import geometric_mean

from measure import Run, Setup, heading, in_turn, row, run, script

PACKAGES = "pydensecrf", "streetcut"
WIDE, NARROW, DEEPLAB = "10,80,13", "4,67,3", "10,50,5"
SHAPES = [
    (320, 213, 19, "photo", [WIDE, NARROW]),
    (320, 213, 150, "photo", [WIDE, DEEPLAB]),
    (640, 480, 150, "photo", [WIDE]),
    (1242, 375, 2, "photo", [WIDE, NARROW]),
    (1242, 375, 19, "photo", [WIDE, NARROW, DEEPLAB]),
    (2048, 1024, 2, "photo", [DEEPLAB]),
    (2048, 1024, 19, "photo", [WIDE]),
    (640, 480, 14, "depth", [WIDE]),
    (256, 4096, 4, "volume", ["5,20,13"]),
    (500, 375, 21, "matrix", [WIDE]),
]
USUAL = ("--bilateral", WIDE, "--spatial", "3,3")  # as in pydensecrf's example


def solve(setup: Setup, *flags: object) -> Run:
    photo, unary, labels = (setup.work / name for name in ("photo.png", "unary.npy", "labels.png"))
    return run(setup.streetcut, "crf", photo, unary, "--out", labels, "--unary-kind", "energies", "--json", *USUAL, *flags)


def crf(setup: Setup) -> None:
    columns = ["case", "pixels", "labels", "bilateral", "pydensecrf", "streetcut", "ratio", "same labels", "a fresh `crf`"]
    heading("Dense CRF", columns)
    ratios, fresh_ratios = [], []
    for i, (width, height, labels, case, kernels) in enumerate(SHAPES):
        script("crf_peer.py", "make", setup.photos[i % len(setup.photos)], width, height, labels, setup.work)
        for kernel in kernels:
            peer, ours = (script("crf_peer.py", "solve", setup.work, package, case, kernel, setup.rounds) for package in PACKAGES)
            first, second = ((setup.work / f"{package}.labels").read_bytes() for package in PACKAGES)
            same = f"{100 * sum(map(eq, first, second, strict=True)) / len(first):.2f}%"
            ratios.append(peer.seconds / ours.seconds)
            fresh = ""
            if case == "photo":
                (command,) = in_turn(setup.rounds, partial(solve, setup, "--solver", "meanfield", "--bilateral", kernel))
                fresh_ratios.append(script("crf_peer.py", "solve", setup.work, PACKAGES[0], case, kernel, 0).wall / command.wall)
                fresh = f"{fresh_ratios[-1]:.1f}×"
            row(case, f"{width}×{height}", labels, kernel, peer.cell(), ours.cell(), f"{ratios[-1]:.1f}×", same, fresh)
    row("geometric mean", "", "", "", "", "", f"**{geometric_mean(ratios):.1f}×**", "", f"{geometric_mean(fresh_ratios):.1f}×")


def solvers(setup: Setup) -> None:
    heading("Solvers at 1242×375, 19 labels", ["solver", "whole solve", "iterations", "one iteration", "over mean field's"])
    script("crf_peer.py", "make", setup.photos[0], 1242, 375, 19, setup.work)
    costs = []
    for solver in ("meanfield", "nonconvex", "convex", "convex-loose"):
        one = partial(solve, setup, "--solver", solver)
        whole, short, long = in_turn(
            setup.rounds, one, partial(one, "--iterations", 1), partial(one, "--iterations", 11, "--tolerance", 0)
        )
        costs.append((long.seconds - short.seconds) / (long.report["iterations"] - 1))
        row(solver, whole.cell(), whole.report["iterations"], f"{1000 * costs[-1]:.1f} ms", f"{costs[-1] / costs[0]:.2f}")

    heading("Mean field with 4 labels", ["megapixels", "streetcut"])
    for width, height in ((1732, 1155), (5477, 3652)):
        script("crf_peer.py", "make", setup.photos[0], width, height, 4, setup.work)
        row(round(width * height / 1e6), solve(setup, "--solver", "meanfield").cell())
