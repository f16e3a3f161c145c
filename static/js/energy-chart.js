// The chart of the panes' objectives or gaps.

import { Chart } from "./chart.js";

/**
 * @typedef {import("./pane.js").Pane} Pane
 * @typedef {import("./pane.js").Iterate} Iterate
 * @typedef {{line: import("./chart.js").Line, points: import("./chart.js").Points}} Series
 */

export class EnergyChart {
  /** @type {number | null} the x under the pointer */
  #cursor = null;
  #byTime = false;
  #shape = "";
  #chart;

  /**
   * @param {HTMLElement} container
   * @param {() => void} onCursor
   */
  constructor(container, onCursor) {
    this.#chart = new Chart(container, {
      lines: [],
      x: "",
      height: 200,
      zoom: false,
      onCursor: (x) => {
        if (x === this.#cursor) return;
        this.#cursor = x;
        onCursor();
      },
    });
  }

  /** @param {Iterate} iterate */
  #x = (iterate) => (this.#byTime ? 1000 * iterate.seconds : iterate.iteration);

  /**
   * Returns a pane's iteration under the pointer, or Infinity.
   * @param {Pane} pane
   */
  iteration(pane) {
    const x = this.#cursor;
    if (x === null) return Infinity;
    return this.#byTime ? (pane.iterates.findLast((iterate) => this.#x(iterate) <= x)?.iteration ?? 0) : Math.max(Math.round(x), 0);
  }

  /**
   * @param {Pane[]} panes
   * @param {boolean} byTime
   * @param {boolean} gaps
   */
  draw(panes, byTime, gaps) {
    this.#byTime = byTime;
    const end = Math.max(1, ...panes.flatMap(({ iterates }) => iterates.slice(-1).map(this.#x)));
    const series = panes.flatMap((pane, colour) => this.#series(pane, colour, gaps, end));
    const shape = { lines: series.map(({ line }) => line), x: byTime ? "ms" : "iteration", log: gaps, whole: !byTime };
    if (JSON.stringify(shape) !== this.#shape) {
      this.#shape = JSON.stringify(shape);
      this.#chart.reshape(shape);
    }
    this.#chart.draw(series.map(({ points }) => points));
  }

  /** @type {(pane: Pane, colour: number, gaps: boolean, end: number) => Series[]} */
  #series({ name, query, iterates, outcome }, colour, gaps, end) {
    const [solver, warm] = [query.get("solver") ?? "", query.get("start") === "convex"];
    const x = iterates.map(this.#x);
    const label = `${name}: ${warm && solver !== "convex" ? "convex, then " : ""}${solver}`;
    if (gaps) return solver === "none" ? [] : [{ line: { label: `${label} gap`, colour }, points: [x, iterates.map(({ gap }) => gap)] }];
    if (solver === "none") {
      return [{ line: { label: `${name}: no CRF`, colour }, points: outcome ? [[0, end], [outcome.energy, outcome.energy]] : [[], []] }];
    }
    const energies = iterates.map(({ energy }, i) => energy ?? (i === iterates.length - 1 ? (outcome?.energy ?? null) : null));
    /** @type {Series[]} */
    const series = [
      { line: { label: `${label} objective`, colour }, points: [x, iterates.map(({ objective }) => objective)] },
      { line: { label: `${name} rounded`, colour, dash: [2, 3], width: 1, points: true }, points: [x, energies] },
    ];
    if (warm || solver.startsWith("convex")) {
      const bound = iterates.at(-1)?.bound ?? null;
      const everywhere = [...new Set([...x, end])];
      series.push({ line: { label: `${name} bound`, colour, dash: [7, 5], width: 1 }, points: [everywhere, everywhere.map(() => bound)] });
    }
    return series;
  }
}
