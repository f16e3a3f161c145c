// Line charts that follow their container's width and the page's colours.

import uPlot from "../lib/uplot/uPlot.esm.js";

/**
 * @typedef {object} Line
 * @property {string} label
 * @property {number | string} colour the number of a series colour, or a token such as "--muted"
 * @property {number[]} [dash]
 * @property {number} [width]
 * @property {number} [alpha]
 * @property {boolean} [points] marks every point
 * @property {boolean} [right] has its own y axis, on the right
 *
 * @typedef {object} Shape
 * @property {Line[]} lines
 * @property {string} x what the x axis shows
 * @property {string} [y]
 * @property {boolean} [log] a logarithmic y axis, which leaves out values that are not positive
 * @property {boolean} [whole] x takes whole numbers only
 * @property {number} [height]
 * @property {boolean} [zoom] dragging zooms, and a double click undoes it; true unless false
 * @property {(span: [number, number] | null) => void} [onZoom] is told of a zoom or its undoing, and has to draw it
 * @property {(x: number | null) => void} [onCursor] is told the x under the pointer
 * @property {(value: number) => string} [format] of y in the legend
 * @property {Partial<uPlot.Options>} [options] replace what the rest makes
 *
 * @typedef {[ArrayLike<number>, ArrayLike<number | null>]} Points a line's rising x, and its y
 */

const SERIES_COLOURS = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" });

/**
 * Returns the CSS colour of a line.
 * @param {number | string} colour
 */
export const lineColour = (colour) => `var(${typeof colour === "number" ? `--series-${colour % SERIES_COLOURS}` : colour})`;

/** @type {uPlot.Axis.Values} */
const ticks = (_, values) => values.map((v) => (v == null ? "" : v !== 0 && Math.abs(v) < 1e-3 ? Number(v.toPrecision(3)).toExponential() : compact.format(v)));

/**
 * Rounds to one significant digit.
 * @param {number} value
 * @param {(x: number) => number} round
 */
function toDigit(value, round) {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((round(value / power) * power).toPrecision(1));
}

/** @type {uPlot.Range.Function} ends at the next digit, and not at the next power of ten */
const logRange = (_, min, max) => (min > 0 && max < Infinity ? [toDigit(min * 0.99, Math.floor), toDigit(max * 1.01, Math.ceil)] : [null, null]);

/** @type {uPlot.Axis.Filter} labels fewer lines of a logarithmic axis the more powers of ten it spans */
const logLabels = (_, lines) => {
  const powers = Math.log10(lines[lines.length - 1] / lines[0]);
  const digits = powers < 0.4 ? "123456789" : powers < 1 ? "12357" : powers < 2 ? "125" : "1";
  return lines.map((value) => (digits.includes(value.toExponential(0)[0]) ? value : null));
};

export class Chart {
  /** @type {Points[]} */
  #points = [];
  /** @type {[number, number] | undefined} */
  #span;
  #zoomed = false;
  #container;
  #shape;
  #observer;
  #scheme = matchMedia("(prefers-color-scheme: dark)");
  #rebuild = () => this.reshape(this.#shape);

  /**
   * @param {HTMLElement} container
   * @param {Shape} shape
   */
  constructor(container, shape) {
    container.classList.add("chart");
    this.#container = container;
    this.#shape = shape;
    this.plot = this.#build();
    this.#observer = new ResizeObserver(() => requestAnimationFrame(() => this.plot.setSize(this.#size())));
    this.#observer.observe(container);
    this.#scheme.addEventListener("change", this.#rebuild);
  }

  /**
   * Draws the points of each line. Lines need not share their x values. A zoom is kept.
   * @param {Points[]} points
   * @param {[number, number]} [span] the part of the x axis to show, for a shape with onZoom
   */
  draw(points, span) {
    [this.#points, this.#span] = [points, span];
    this.plot.setData(this.#table(), !this.#zoomed);
    if (this.#zoomed) this.plot.redraw();
  }

  /**
   * Changes the lines or the axes.
   * @param {Partial<Shape>} changes
   */
  reshape(changes) {
    this.#shape = { ...this.#shape, ...changes };
    this.#zoomed = false;
    this.plot.destroy();
    this.plot = this.#build();
  }

  destroy() {
    this.#observer.disconnect();
    this.#scheme.removeEventListener("change", this.#rebuild);
    this.plot.destroy();
  }

  #size() {
    return { width: Math.max(this.#container.clientWidth, 120), height: this.#shape.height ?? 240 };
  }

  #table() {
    const { lines, log } = this.#shape;
    if (lines.length === 0) return /** @type {uPlot.AlignedData} */ ([[]]);
    return uPlot.join(
      lines.map((_, i) => {
        const [x, y] = this.#points[i] ?? [[], []];
        return [Array.from(x), Array.from(y, (v) => (log && v != null && v <= 0 ? null : v))];
      }),
    );
  }

  /**
   * Resolves a colour for the canvas, which knows no CSS variables.
   * @param {number | string} colour
   */
  #resolve(colour) {
    this.#container.style.outlineColor = lineColour(colour);
    return getComputedStyle(this.#container).outlineColor;
  }

  #build() {
    const { lines, x, y, log, whole, zoom = true, onZoom, onCursor, format = precise.format, options } = this.#shape;
    const grid = { stroke: this.#resolve("--line"), width: 1 };
    const font = `12px ${getComputedStyle(this.#container).fontFamily}`;
    const axis = { stroke: this.#resolve("--muted"), grid, ticks: { show: false }, font, labelFont: font, labelSize: 18, values: ticks };
    const incrs = whole ? [0, 1, 2, 3, 4, 5, 6, 7].flatMap((power) => [1, 2, 5].map((n) => n * 10 ** power)) : undefined;
    /** @type {(format: (value: number) => string) => uPlot.Series.Value} */
    const legend = (format) => (_, value) => (value == null ? "–" : format(value));
    const scale = log ? { distr: 3, range: logRange } : {};
    const [yAxis, right] = [{ ...axis, label: y, size: 62, ...(log && { filter: logLabels }) }, lines.find((line) => line.right)];
    const yAxes = right
      ? [{ ...yAxis, stroke: this.#resolve(lines[0].colour) }, { ...yAxis, stroke: this.#resolve(right.colour), scale: "right", side: 1, grid: { show: false } }]
      : [yAxis];
    /** @param {uPlot} u */
    const select = (u) => {
      const { left, width } = u.select;
      u.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      if (width > 4) onZoom?.([u.posToVal(left, "x"), u.posToVal(left + width, "x")]);
    };
    const plot = new uPlot(
      {
        ...this.#size(),
        scales: { x: { time: false, ...(onZoom && { range: (_, min, max) => this.#span ?? [min, max] }) }, y: { ...scale }, right: { ...scale } },
        axes: [{ ...axis, label: x, size: 26, ...(incrs && { incrs }) }, ...yAxes],
        series: [
          { label: x, value: legend(precise.format) },
          ...lines.map(({ label, colour, dash, width = 2, alpha = 1, points = false, right }) => {
            const stroke = this.#resolve(colour);
            return { label, stroke, scale: right ? "right" : "y", dash, width, alpha, spanGaps: true, points: { show: points, size: 5, fill: stroke }, value: legend(format) };
          }),
        ],
        cursor: { y: false, drag: { x: zoom, y: false, setScale: !onZoom }, ...(onZoom && { points: { show: false } }) },
        hooks: {
          setSelect: [onZoom ? select : () => (this.#zoomed = zoom)],
          setCursor: [(u) => onCursor?.((u.cursor.left ?? -1) < 0 ? null : u.posToVal(u.cursor.left ?? 0, "x"))],
        },
        ...options,
      },
      this.#table(),
      this.#container,
    );
    plot.over.addEventListener("dblclick", () => {
      this.#zoomed = false;
      onZoom?.(null);
    });
    // uPlot follows only a mouse.
    plot.over.style.touchAction = "pan-y";
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      plot.over.addEventListener(type, (event) => {
        if (event.pointerType === "mouse") return;
        event.preventDefault(); // or the browser follows a tap with a mouse that never leaves
        const { left, top, width } = plot.over.getBoundingClientRect();
        const touching = type === "pointerdown" || type === "pointermove";
        plot.setCursor(touching ? { left: Math.min(Math.max(event.x - left, 0), width), top: event.y - top } : { left: -10, top: -10 });
      });
    }
    return plot;
  }
}
