// The colours of a map, and the histogram that is their legend. Dragging across it chooses a range.

import { element, find } from "./dom.js";
import { count } from "./units.js";

const MOST_BINS = 20;

/** Equal bins from the least value up. The last also takes the greatest hundredth, so that one outlier does not flatten the rest. */
export class Bins {
  /**
   * @param {(number | null)[]} values
   * @param {boolean} areWhole
   */
  constructor(values, areWhole) {
    const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
    const usual = sorted[Math.ceil(0.99 * (sorted.length - 1))];
    const high = (usual > sorted[0] ? usual : sorted.at(-1)) ?? 0; // a rare class has nothing but outliers
    const least = Math.max((high - (sorted[0] ?? 0)) / (MOST_BINS - 1), areWhole ? 1 : 0.001);
    const decade = 10 ** Math.floor(Math.log10(least));
    this.width = decade * ([1, 2, 5].find((step) => step * decade >= least) ?? 10);
    this.low = Math.floor((sorted[0] ?? 0) / this.width) * this.width;
    this.areWhole = areWhole;
    this.counts = Array(Math.floor((high - this.low) / this.width) + 1).fill(0);
    for (const value of sorted) this.counts[this.of(value)]++;
    this.isOpen = (sorted.at(-1) ?? 0) >= this.edge(this.counts.length);
    this.colours = this.counts.map((_, bin) => this.#shade(bin));
  }

  /**
   * From dark violet to light yellow. Lightness rises evenly, so the order shows without colour vision too.
   * @param {number} bin
   */
  #shade(bin) {
    const t = this.counts.length > 1 ? Math.min(1, bin / (this.counts.length - 1)) : 0.5;
    return `oklch(${0.36 + 0.54 * t} ${0.13 + 0.04 * t * t} ${305 - 203 * t})`;
  }

  /**
   * The mean of counts lies between two of them, and so does its colour.
   * @param {number} value
   */
  colourOf(value) {
    if (!this.areWhole || this.width > 1 || Number.isInteger(value)) return this.colours[this.of(value)];
    return this.#shade(Math.round(10 * (value - this.low)) / 10);
  }

  /** @param {number} value */
  of(value) {
    return Math.max(0, Math.min(this.counts.length - 1, Math.floor((value - this.low) / this.width + 1e-6)));
  }

  /** @param {number} bin gives where it begins */
  edge(bin) {
    return Number((this.low + bin * this.width).toPrecision(10));
  }

  /**
   * Returns the least and the greatest value of a run of bins.
   * @param {number} first
   * @param {number} last
   */
  range(first, last) {
    return [this.edge(first), last === this.counts.length - 1 ? Infinity : this.edge(last + 1) - Number(this.areWhole)];
  }
}

const bars = find("#bars", HTMLElement);
let shown = new Bins([], false);

/**
 * Draws the bins, with those outside a range faint.
 * @param {Bins} bins
 * @param {(value: number) => string} show
 * @param {number} min
 * @param {number} max
 */
export function showHistogram(bins, show, min, max) {
  shown = bins;
  const [most, last] = [Math.max(1, ...bins.counts), bins.counts.length - 1];
  bars.replaceChildren(
    ...bins.counts.map((photos, bin) => {
      const [bar, swatch] = [element("i"), element("b")];
      bar.style.height = `${photos && Math.max(2, (100 * photos) / most)}%`;
      bar.style.background = swatch.style.background = bins.colours[bin];
      const [from, to] = bins.range(bin, bin);
      const isOutside = bins.areWhole ? to < min || from > max : to <= min || from >= max;
      return element("span", { className: isOutside ? "faint" : "", title: `From ${show(from)}: ${count(photos)}` }, bar, swatch);
    }),
  );
  const end = bins.areWhole ? bins.edge(last + 1) - 1 : bins.edge(last + 1);
  find("#scale", HTMLElement).replaceChildren(element("span", {}, show(bins.low)), element("span", {}, show(end) + (bins.isOpen ? "+" : "")));
}

/** @param {(min: number, max: number) => void} take */
export function onRange(take) {
  let first = -1;
  /** @param {PointerEvent} event */
  const stretch = ({ clientX }) => {
    const { left, width } = bars.getBoundingClientRect();
    const bin = Math.max(0, Math.min(shown.counts.length - 1, Math.floor(((clientX - left) / width) * shown.counts.length)));
    if (first < 0) first = bin;
    const [from, to] = [Math.min(first, bin), Math.max(first, bin)];
    [...bars.children].forEach((column, i) => column.classList.toggle("faint", i < from || i > to));
    return shown.range(from, to);
  };
  bars.addEventListener("pointerdown", (event) => {
    first = -1;
    bars.setPointerCapture(event.pointerId);
    stretch(event);
  });
  bars.addEventListener("pointermove", (event) => bars.hasPointerCapture(event.pointerId) && stretch(event));
  bars.addEventListener("pointerup", (event) => {
    if (!bars.hasPointerCapture(event.pointerId)) return;
    const [min, max] = stretch(event);
    take(min, max);
  });
}
