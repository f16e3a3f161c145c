// A chart for each figure of a run, with other runs laid over it. All charts share one zoom.

import { call } from "./api.js";
import { Chart, lineColour } from "./chart.js";
import { element } from "./dom.js";
import { count, duration, significant } from "./units.js";

/**
 * @typedef {{step: number, seconds: number} & Record<string, any>} Point an event of a run
 * @typedef {{progress: Point[], validation: Point[]}} Events
 * @typedef {Events & {run: any, detail?: Events}} Track a run and its events; a long one's are thinned, except in the detail
 * @typedef {{smoothing: number, log: boolean, axis: "step" | "seconds"}} View
 * @typedef {object} Figure
 * @property {string} title
 * @property {keyof Events} source
 * @property {(point: Point) => number | null | undefined} value
 * @property {boolean} [noisy] is smoothed
 * @property {boolean} [linear] never has a log scale
 */

/** @type {(title: string, field: string) => Figure} */
const score = (title, field) => ({ title, source: "validation", value: (p) => (p[field] == null ? null : 100 * p[field]), linear: true });

/** @type {(terms: string[]) => Figure[]} */
const figures = (terms) => [
  { title: "Training loss", source: "progress", value: (p) => p.loss, noisy: true },
  { title: "Validation loss", source: "validation", value: (p) => p.validationLoss },
  score("Validation AP", "map"),
  score("Validation AP50", "map50"),
  score("Validation mIoU", "miou"),
  ...terms.map((term) => /** @type {Figure} */ ({ title: `Loss: ${term}`, source: "progress", value: (p) => p.losses[term], noisy: true })),
  { title: "Learning rate", source: "progress", value: (p) => p.rate },
  { title: "Images per second", source: "progress", value: (p) => p.imagesPerSecond, noisy: true, linear: true },
  { title: "Minutes left", source: "progress", value: (p) => p.secondsLeft / 60, linear: true },
];

/**
 * Returns TensorBoard's moving average, which does not start from 0.
 * @param {number[]} values
 * @param {number} weight of the past
 */
function smooth(values, weight) {
  let [sum, mass] = [0, 0];
  return values.map((value) => (sum = weight * sum + value) / (mass = weight * mass + 1));
}

/**
 * Returns a run's swatch and name.
 * @param {Track} track
 * @param {number} colour
 */
export function runLabel(track, colour) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = lineColour(colour);
  return element("span", { className: "class-label" }, swatch, track.run.name);
}

/** One figure's card. */
class Panel {
  /** @type {{track: Track, points: Point[], x: number[], raw: number[], y: number[]}[]} */
  #lines = [];
  #shape = "";
  #latest = element("span", { className: "number muted" });
  #tip = element("div", { className: "tip small", hidden: true });
  #figure;
  #chart;

  /**
   * @param {Figure} figure
   * @param {HTMLElement} container
   * @param {(span: [number, number] | null) => void} onZoom
   */
  constructor(figure, container, onZoom) {
    this.#figure = figure;
    const plot = element("div");
    const heading = element("figcaption", { className: "row spread" }, element("h3", {}, figure.title), this.#latest);
    this.card = container.appendChild(element("figure", { className: "card" }, heading, plot, this.#tip));
    this.card.dataset.figure = figure.title;
    this.#chart = new Chart(plot, { lines: [], x: "", height: 190, onZoom, onCursor: (x) => this.#point(x), options: { legend: { show: false } } });
  }

  /**
   * @param {Track[]} tracks
   * @param {View} view
   * @param {(point: Point) => number} place gives x
   * @param {[number, number]} span
   */
  draw(tracks, view, place, span) {
    const { source, value, noisy, linear } = this.#figure;
    this.#lines = tracks.map((track) => {
      const points = (track.detail ?? track)[source].filter((p) => value(p) != null);
      const raw = points.map((p) => Number(value(p)));
      return { track, points, x: points.map(place), raw, y: noisy ? smooth(raw, view.smoothing) : raw };
    });
    const [own] = this.#lines;
    this.#latest.textContent = own.raw.length ? significant(own.raw[own.raw.length - 1]) : "";
    this.card.dataset.points = String(own.y.length);
    // Some figures never come, such as AP for labels without instances.
    this.card.hidden = tracks[0][source].length > 0 && this.#lines.every((line) => line.y.length === 0);

    const shape = {
      lines: tracks.flatMap((_, colour) => [
        { label: "", colour, alpha: 0.22, width: 1 },
        { label: "", colour, points: source === "validation" },
      ]),
      x: view.axis === "step" ? "step" : "minutes",
      whole: view.axis === "step",
      log: view.log && !linear,
    };
    if (JSON.stringify(shape) !== this.#shape) this.#chart.reshape(shape);
    this.#shape = JSON.stringify(shape);
    this.#chart.draw(this.#lines.flatMap(({ x, raw, y }) => [noisy ? [x, raw] : [[], []], [x, y]]), span);
  }

  /**
   * Shows each run's point that is nearest to the pointer.
   * @param {number | null} at
   */
  #point(at) {
    const rows = this.#lines.flatMap(({ track, points, x, raw, y }, colour) => {
      if (at === null || x.length === 0) return [];
      const i = x.reduce((best, here, j) => (Math.abs(here - at) < Math.abs(x[best] - at) ? j : best), 0);
      const name = element("p", { className: "row spread" }, runLabel(track, colour), element("strong", {}, significant(y[i])));
      const when = `step ${count(points[i].step)} · ${duration(points[i].seconds)}${y[i] === raw[i] ? "" : ` · raw ${significant(raw[i])}`}`;
      return [name, element("p", { className: "muted" }, when)];
    });
    this.#tip.replaceChildren(...rows);
    this.#tip.hidden = rows.length === 0;
  }
}

export class Curves {
  /** @type {Map<string, Panel>} */
  #panels = new Map();
  /** @type {Track[]} */
  #tracks = [];
  /** @type {View} */
  #view = { smoothing: 0, log: false, axis: "step" };
  /** @type {[number, number] | null} */
  #zoom = null;
  #container;
  #onZoom;

  /**
   * @param {HTMLElement} container
   * @param {(zoomed: boolean) => void} onZoom
   */
  constructor(container, onZoom) {
    this.#container = container;
    this.#onZoom = onZoom;
  }

  /** @param {Point} point */
  #place = (point) => (this.#view.axis === "step" ? point.step : point.seconds / 60);

  /**
   * @param {Track[]} tracks the page's own run, and then the others
   * @param {View} view
   */
  draw(tracks = this.#tracks, view = this.#view) {
    const turned = view.axis !== this.#view.axis;
    [this.#tracks, this.#view] = [tracks, view];
    if (turned && this.#zoom) return void this.zoom(null);
    const terms = new Set(tracks.flatMap((track) => track.progress.flatMap((point) => Object.keys(point.losses))));
    const end = Math.max(...tracks.flatMap((track) => track.progress.slice(-1).map(this.#place)), view.axis === "step" ? 10 : 0.01);
    const wanted = figures([...terms].sort());
    for (const [title, panel] of this.#panels) panel.card.hidden ||= !wanted.some((figure) => figure.title === title);
    wanted.forEach((figure, position) => {
      const panel = this.#panels.get(figure.title) ?? new Panel(figure, this.#container, (span) => this.zoom(span));
      this.#panels.set(figure.title, panel);
      panel.card.style.order = String(position);
      panel.draw(tracks, view, this.#place, this.#zoom ?? [0, end]);
    });
  }

  /**
   * Shows a part of the x axis, or all of it, and fetches the points there that were thinned out.
   * @param {[number, number] | null} span
   */
  async zoom(span) {
    this.#zoom = span;
    this.#onZoom(span !== null);
    if (!span) for (const track of this.#tracks) track.detail = undefined;
    this.draw();
    for (const track of this.#tracks) {
      if (!span || track.progress.length < 1000) continue; // the server thins nothing to fewer
      const from = track.progress.findLast((point) => this.#place(point) <= span[0])?.step ?? 0;
      const to = track.progress.find((point) => this.#place(point) >= span[1])?.step ?? "";
      const detail = await call("GET", `/api/v1/runs/${track.run.id}/curves?from=${from}&to=${to}`).catch(() => undefined);
      if (span !== this.#zoom) return;
      track.detail = detail && { progress: detail.progress, validation: track.validation };
      this.draw();
    }
  }
}
