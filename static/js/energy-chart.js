// The chart of the panes' rounded energies, objectives or gaps. Energies are counted from the sum of the least unaries.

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
      height: 165,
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
   * @param {string} y rounded, objective or gap
   */
  draw(panes, byTime, y) {
    this.#byTime = byTime;
    const end = Math.max(1, ...panes.flatMap(({ iterates }) => iterates.slice(-1).map(this.#x)));
    const comparable = panes[0].energyKey === panes[1].energyKey;
    const series = panes.map((pane, colour) => this.#series(pane, colour, y, end));
    const isLoose = panes.map(({ solver }) => solver === "convex-loose"); // whose objective is of another order
    series[1].line.right = y !== "gap" && (!comparable || (y === "objective" && isLoose[0] !== isLoose[1]));
    const bound = Math.max(0, ...panes.map((pane) => pane.bound));
    if (y === "rounded" && comparable && bound > 0) {
      series.push({ line: { label: "lower bound", colour: "--muted", dash: [7, 5], width: 1 }, points: [[0, end], [bound, bound]] });
    }
    const shape = { lines: series.map(({ line }) => line), x: byTime ? "ms" : "iteration", log: y === "gap", whole: !byTime };
    if (JSON.stringify(shape) !== this.#shape) {
      this.#shape = JSON.stringify(shape);
      this.#chart.reshape(shape);
    }
    this.#chart.draw(series.map(({ points }) => points));
  }

  /** @type {(pane: Pane, colour: number, y: string, end: number) => Series} */
  #series({ name, solver, isWarm, iterates, energy }, colour, y, end) {
    if (solver === "none") return { line: { label: `${name}: no CRF`, colour }, points: y === "gap" ? [[], []] : [[0, end], [energy, energy]] };
    /** @type {(number | null)[]} */
    const values = iterates.map((it) => (y === "gap" ? it.gap : (y === "rounded" ? it.energy : it.objective) - it.floor));
    if (y === "rounded" && values.length > 2) values[0] = null; // that of the unaries, which would flatten the rest
    return { line: { label: `${name}: ${isWarm ? "convex, then " : ""}${solver} ${y}`, colour }, points: [iterates.map(this.#x), values] };
  }
}
