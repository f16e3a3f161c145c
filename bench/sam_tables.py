"""streetcut's Segment Anything against PyTorch's."""

from PIL import Image

from measure import Setup, heading, row, run, script
from network_tables import fastest, precisions

SIZES = [(896, 672), (1024, 576), (1024, 304)]  # what photos of 4:3, 16:9 and KITTI's shape are resized to
COMPARED_PHOTOS = 16


def anything(setup: Setup) -> None:
    peers = [f"PyTorch {precision}" for precision in precisions()]
    heading("Segment Anything's encoder", ["pixels", *peers, "the faster, on the padded square", "streetcut", "ratio"])
    photo = setup.work / "sam.png"
    for size in SIZES:
        Image.open(setup.photos[0]).resize(size).save(photo)
        own = {precision: script("sam_peer.py", "time", precision, "own", photo) for precision in precisions()}
        square = script("sam_peer.py", "time", min(own, key=lambda precision: own[precision].seconds), "square", photo)
        ours = run(setup.probe, "sam", photo)
        cells = [one.cell() for one in (*own.values(), square, ours)]
        row(f"{size[0]}×{size[1]}", *cells, f"{fastest(own).seconds / ours.seconds:.1f}×")
    report = script("sam_peer.py", "compare", setup.streetcut, setup.work, *setup.photos[:COMPARED_PHOTOS]).report
    heading("Mean IoU with PyTorch's masks", ["prompts", "float32", "default precision", "that, against the padded square"])
    row(report["prompts"], *(f"{report[name]:.3f}" for name in ("float32", "auto", "square")))
