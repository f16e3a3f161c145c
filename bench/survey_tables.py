"""Panoramas, video, tables of places and the map, through the page in Chromium, the API and the command line."""

import os
import random
import shutil
import sqlite3
import subprocess
from pathlib import Path
from statistics import median

from feature_tables import Interfaces, clock, measuring, show
from measure import Setup, row

MAPPED = "document.querySelector('#mapped')?.innerText"
# The time between frames, from now until `moving` is false.
TIME_FRAMES = """void (window.gaps = new Promise((resolve) => {
    const times = [], end = () => resolve(times.slice(1).map((time, i) => time - times[i]));
    const note = (time) => (times.push(time), moving ? requestAnimationFrame(note) : end());
    window.moving = true;
    requestAnimationFrame(note);
}))"""
COPY_PHOTO = """INSERT INTO photos SELECT 'copy' || :number, task, :number, 0, :number || '.jpg', model, state, error, starts, revision,
                taken, :latitude, :longitude, details FROM photos WHERE task = :task AND number = 1"""
COPY_FIGURES = """INSERT INTO figures SELECT 'copy' || :number, class, :scale * share, instances
                  FROM figures JOIN photos ON photo = id WHERE task = :task AND number = 1"""


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def panoramas(ways: Interfaces) -> None:
    """A street and its mirror image have edges that join."""
    for width in (2048, 6656):
        photo, half = ways.inputs / f"panorama-{width}.jpg", width // 2
        square = f"scale={half}:{half // 2},pad={half}:{half}:0:{half // 4},fillborders=0:0:{half // 4}:{half // 4}"
        ffmpeg("-i", ways.setup.photos[-1], "-filter_complex", square + ",split[a][b];[b]hflip[c];[a][c]hstack", "-q:v", 2, photo)
        ways.visit("/")
        page, api = clock(ways.drop, photo), clock(ways.server.upload, "segment", photo=photo)
        row("a panorama", f"{width}×{half}", page, api, ways.command("segment", photo, "--out", ways.setup.work / "out"))


def videos(ways: Interfaces) -> None:
    """Take ten frames from a minute, and from an hour."""

    def drop(video: Path, every: str) -> None:
        ways.visit("/batches")
        ways.page.click("#survey-options summary")
        ways.page.fill("[name=every]", every)
        ways.page.set_input_files("#photos", video)
        ways.page.wait_for_selector("#label", timeout=600_000)

    def send(video: Path, every: str) -> None:
        ways.server.finish("batches", ways.server.upload(f"batches?every={every}", photo=video))

    clip, pan = ways.inputs / "clip.mp4", "scale=-2:1080,crop=1920:1080:4*n:0,format=yuv420p"
    ffmpeg("-loop", 1, "-r", 25, "-i", ways.setup.photos[-1], "-t", 2, "-vf", pan, "-crf", 30, clip)
    for name, seconds in (("a minute", 60), ("an hour", 3600)):
        video, every = ways.inputs / f"video-{seconds}.mp4", f"{seconds / 10 + 0.1}s"
        ffmpeg("-stream_loop", seconds // 2 - 1, "-i", clip, "-c", "copy", video)
        command = ways.command("segment", video, "--every", every, "--summary-only", "--out", ways.setup.work / "out")
        row("10 frames of a 1080p video", name, clock(drop, video, every), clock(send, video, every), command)


def places(ways: Interfaces) -> None:
    def send(table: Path) -> None:
        ways.server.finish("batches", ways.server.upload("batches", photo=ways.inputs / "160.jpg", metadata=table))

    for count in (1000, 1_000_000):
        table = ways.inputs / f"places-{count}.csv"
        with table.open("w") as file:
            file.write("id,captured_at,compass_angle,is_pano,lon,lat\n")
            file.writelines(f"{i},{1622903415000 + i},90.5,False,{13 + i / count:.7f},52.5\n" for i in range(count))
        command = ways.command("segment", ways.inputs / "160.jpg", "--metadata", table, "--out", ways.setup.work / "out")
        row("a photo with a table", f"{count:,} rows", "", clock(send, table), command)


def fill(task: str, first: int, count: int) -> None:
    """Add copies of a batch's photo, along a town's grid of streets."""
    draw = random.Random(first)
    with sqlite3.connect(Path(os.environ["STREETCUT_HOME"]) / "streetcut.db") as database:
        for number in range(first, count + 1):
            along, across = draw.random(), draw.randrange(60) / 60
            north, east = draw.sample([along, across], 2)
            place = {"latitude": 52.45 + north / 10, "longitude": 13.3 + east / 5}
            copy = {"task": task, "number": number, "scale": north * draw.random(), **place}
            database.execute(COPY_PHOTO, copy)
            database.execute(COPY_FIGURES, copy)
        database.execute("UPDATE tasks SET summary = json_set(summary, '$.photos', ?1, '$.done', ?1) WHERE id = ?2", (count, task))


def roam(ways: Interfaces) -> str:
    """Zoom and drag the map, and return the time between frames."""
    box = ways.page.locator("#map").bounding_box()
    assert box
    ways.page.evaluate(TIME_FRAMES)
    for _ in range(3):
        ways.page.click(".leaflet-control-zoom-in")
        ways.page.wait_for_timeout(500)
        ways.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 0.5 * box["height"])
        ways.page.mouse.down()
        ways.page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.4 * box["height"], steps=30)
        ways.page.mouse.up()
        ways.page.wait_for_timeout(500)
    gaps = ways.page.evaluate("() => (moving = false, gaps)")
    return f"{show(median(gaps) / 1000)} (at worst {show(max(gaps) / 1000)})"


def maps(ways: Interfaces) -> None:
    def hexagons() -> None:
        ways.page.click("input[value=hexagons]")
        ways.page.wait_for_function(f"() => {MAPPED}.includes('hexagon')")

    task, filled = ways.server.finish("batches", ways.server.upload("batches", photo=ways.inputs / "160.jpg")), 1
    for count in (1000, 100_000):
        fill(task, filled + 1, count)
        filled, photos, api = count, f"{count:,} photos", f"batches/{task}"
        row("the map", photos, clock(ways.visit, f"/{api}", MAPPED), clock(ways.server.fetch, f"{api}/map"), "")
        row("a frame of the map, zoomed and dragged", photos, roam(ways), "", "")
        ways.visit(f"/{api}", MAPPED)
        row("hexagons; `hexagons.geojson`", photos, clock(hexagons), clock(ways.server.fetch, f"{api}/hexagons.geojson"), "")
        row("`summary.geojson`", photos, "", clock(ways.server.fetch, f"{api}/files/summary.geojson"), "")


def surveys(setup: Setup) -> None:
    if not shutil.which("ffmpeg"):
        raise SystemExit("The section surveys needs ffmpeg.")
    with measuring(setup, "Surveys") as ways:
        for feature in (panoramas, videos, places, maps):
            feature(ways)
