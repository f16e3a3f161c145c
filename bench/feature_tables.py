"""Every feature on a small and a large input, through the page in Chromium, the API and the command line."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from measure import Setup, heading, row, run, script
from server import Server

BOTH_SOLVED = "document.querySelectorAll('.pane[data-state=done]').length == 3"
SHOWN = "document.querySelector('#count').innerText"
# From letting go of the mouse to the frame that has the mask.
TIME_A_CLICK = """void (window.shown = new Promise((resolve) => addEventListener("pointerup", ({timeStamp}) =>
    new MutationObserver(() => requestAnimationFrame(() => resolve(performance.now() - timeStamp)))
        .observe(document.querySelector("#instances"), {childList: true}), {once: true})))"""
CLICKED = [(0.3 + 0.1 * column, y) for column in range(5) for y in (0.3, 0.55, 0.8)]
PHOTOS = {"160×120": "160.jpg", "4.8 megapixels": "2530.jpg", "48 megapixels": "8000.jpg"}


def show(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def clock(work: Callable[..., object], *arguments: object, **options: object) -> str:
    start = perf_counter()
    work(*arguments, **options)
    return show(perf_counter() - start)


@dataclass
class Interfaces:
    """The three ways in. Each method prints the rows of one feature."""

    setup: Setup
    inputs: Path
    server: Server
    page: Page

    def command(self, *arguments: object) -> str:
        shutil.rmtree(self.setup.work / "out", ignore_errors=True)
        result = run(self.setup.streetcut, *arguments)
        return f"{show(result.wall)}, {result.megabytes:.0f} MB"

    def visit(self, path: str, ready: str = "true") -> None:
        self.page.goto(self.server.address + path)
        self.page.wait_for_function(f"() => {ready}")

    def drop(self, photo: Path) -> None:
        self.page.set_input_files("#photo", photo)
        self.page.wait_for_selector("#legend :has-text('%')")

    def edit(self, action: Callable[[], object]) -> None:
        with self.page.expect_response("**/edits"):
            action()

    def stroke(self) -> None:
        box = self.page.locator("#picture").bounding_box()
        assert box
        self.page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.6 * box["height"])
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.6 * box["height"])

    def photos(self) -> None:
        for name, file in PHOTOS.items():
            photo = self.inputs / file
            self.visit("/")
            page = clock(self.drop, photo)
            self.page.wait_for_function(f"() => {SHOWN}")
            api = clock(self.server.upload, "segment", photo=photo)
            row("segment", name, page, api, self.command("segment", photo, "--out", self.setup.work / "out"))
            precise = self.command("segment", photo, "--precise", "--out", self.setup.work / "out")
            row("segment, precise", name, "", clock(self.server.upload, "segment?precise=true", photo=photo), precise)

            here, width = self.page.url.partition("?")[0].rpartition("/")[2], int(photo.stem)
            self.page.keyboard.press("b")
            self.stroke()
            points = [[0.4 * width, 0.2 * width], [0.5 * width, 0.2 * width]]
            brush = {"action": "brush", "class": "sky", "points": points, "radius": width / 100}
            row("brush stroke", name, clock(self.edit, self.page.mouse.up), clock(self.server.call, f"photos/{here}/edits", brush), "")
            self.visit(f"/photos/{here}", SHOWN)
            self.clicks(name, here, width)
            row("export, as a zip", name, "", clock(self.server.fetch, f"photos/{here}/files/files.zip"), "")

    def clicks(self, name: str, photo: str, width: int) -> None:
        with self.page.expect_response("**/prepare"):
            self.page.keyboard.press("a")
        self.page.wait_for_timeout(300)
        box = self.page.locator("#picture").bounding_box()
        assert box
        page, api = [], []
        for x, y in CLICKED:
            self.page.evaluate(TIME_A_CLICK)
            self.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])
            page.append(self.page.evaluate("shown") / 1000)
            self.page.wait_for_selector("#saved.good")
            self.page.click("#finish")
            self.page.wait_for_timeout(1000)
        for x, y in CLICKED:
            click = {"action": "click", "class": "car", "clicks": [{"x": x * width, "y": y * width / 2}], "quick": True}
            start = perf_counter()
            self.server.call(f"photos/{photo}/edits", click)
            api.append(perf_counter() - start)
        point = f"--point={0.3 * width},{0.2 * width}"
        command = self.command("mask", self.inputs / PHOTOS[name], point, "--out", self.setup.work / "mask.png")
        row("a click; `mask`", name, *(f"{show(median(times))} (at worst {show(max(times))})" for times in (page, api)), command)

    def sliders(self) -> None:
        self.visit("/")
        self.drop(self.setup.photos[-1])
        self.page.click("#compare")
        self.page.wait_for_function(f"() => {BOTH_SOLVED}")
        frames: list[float] = []

        def note(data: str | bytes) -> None:
            if isinstance(data, bytes):
                frames.append(perf_counter())

        self.page.on("websocket", lambda socket: socket.on("framereceived", note))
        slider = self.page.locator("#xy")  # a width, so the lattice is built again
        slider.focus()
        start = perf_counter()
        self.page.keyboard.press("ArrowRight")
        while not frames:
            self.page.wait_for_timeout(5)
        self.page.wait_for_function(f"() => {BOTH_SOLVED}")
        end = perf_counter()
        row("a slider, to the first update", "1242×375", show(frames[0] - start), "", "")
        row("a slider, to the end of both solves", "1242×375", show(end - start), "", "")

    def labels(self) -> None:
        def solve() -> None:
            self.page.get_by_role("button", name="Solve and compare").click()
            self.page.wait_for_selector(".pane[data-state=done] >> nth=2")

        for count in (2, 15, 150):
            files = {"photo": self.inputs / f"labels-{count}/photo.png", "unary": self.inputs / f"labels-{count}/unary.npy"}
            self.visit("/crf")
            for name, file in files.items():
                self.page.set_input_files(f"input[name={name}]", file)
            page, api = clock(solve), clock(self.server.upload, "crf", **files)
            row("crf at 640×480", f"{count} labels", page, api, self.command("crf", *files.values(), "--out", self.setup.work / "out.png"))

    def instances(self) -> None:
        photo = self.inputs / "mosaic.jpg"
        here = self.server.upload("segment", photo=photo)["id"]
        for k in (1, 200):
            api = clock(self.server.call, f"photos/{here}/edits", {"action": "cut", "k": k})
            command = self.command("segment", photo, "--instances", k, "--out", self.setup.work / "out")
            row("cut again; `segment --instances`", f"K = {k}", "", api, command)

    def datasets(self) -> None:
        def add(zipped: Path) -> None:
            self.server.finish("datasets", self.server.upload("datasets", zip=zipped))

        for count in (50, 500):
            folder = self.inputs / f"set-{count}"
            api = clock(add, folder.with_suffix(".zip"))
            row("import", f"{count} photos", "", api, self.command("dataset", "add", folder, "--home", self.setup.work / "other"))
            row("`eval`", f"{count} photos", "", "", self.command("eval", folder))

    def gallery(self) -> None:
        """Fill the history with copies of one photo."""
        home, first = Path(os.environ["STREETCUT_HOME"]), self.server.upload("segment", photo=self.inputs / "160.jpg")["id"]
        copy = """INSERT INTO photos SELECT :id, task, number, listed - :id, name, model, state, error, starts, revision,
                  taken, latitude, longitude, details FROM photos WHERE id = :first"""
        for count in (1000, 10_000):
            with sqlite3.connect(home / "streetcut.db") as database:
                for i in range(len(os.listdir(home / "photos")), count):
                    shutil.copytree(home / "photos" / first, home / "photos" / str(i), copy_function=os.link)
                    database.execute(copy, {"id": i, "first": first})
            row("gallery", f"{count:,} photos", clock(self.visit, "/photos?page=2"), clock(self.server.fetch, "photos?page=2"), "")

    def curves(self) -> None:
        """Lengthen a short run's curves by repeating its events."""
        task = self.server.finish("runs", self.server.call("runs", {"datasets": ["synthetic"], "steps": 10, "views": 1}))
        repeat = """
            WITH RECURSIVE n(i) AS (SELECT max(step) + 10 FROM events WHERE task = :task UNION SELECT i + 10 FROM n WHERE i < :steps)
            INSERT INTO events SELECT task, i + 100, type, i,
                json_set(body, '$.step', i, '$.seq', i + 100, '$.loss', abs(random() % 100) / 100.0)
            FROM n, (SELECT * FROM events WHERE task = :task AND type = 'progress' LIMIT 1)"""
        for steps in (65_000, 650_000):
            with sqlite3.connect(Path(os.environ["STREETCUT_HOME"]) / "streetcut.db") as database:
                database.execute(repeat, {"task": task, "steps": steps})
                database.execute("UPDATE tasks SET seq = ? + 100, spec = json_set(spec, '$.steps', ?) WHERE id = ?", (steps, steps, task))
            page = clock(self.visit, f"/runs/{task}", "document.querySelector('.uplot')")
            row("a run's curves", f"{steps:,} steps", page, clock(self.server.fetch, f"runs/{task}/curves"), "")


@contextmanager
def measuring(setup: Setup, title: str) -> Iterator[Interfaces]:
    """Begin a table, with its inputs, a server and a browser."""
    inputs = setup.work / "inputs"
    if not inputs.exists():
        inputs.mkdir()
        script("feature_inputs.py", setup.photos[0].parent, inputs)
    heading(title, ["feature", "input", "page", "API", "command line"])
    server = Server(setup.streetcut)
    try:
        server.upload("segment", photo=setup.photos[0])  # loads the backbone
        with sync_playwright() as playwright:
            yield Interfaces(setup, inputs, server, playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page())
    finally:
        print(f"\nThe server's memory peaked at {server.stop():.0f} MB.")


def features(setup: Setup) -> None:
    with measuring(setup, "Every feature") as ways:
        for feature in (ways.photos, ways.sliders, ways.labels, ways.instances, ways.gallery, ways.curves, ways.datasets):
            feature()
