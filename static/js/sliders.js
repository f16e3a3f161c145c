// The kernels that both panes share, and the sliders of the bilateral one.

import { find } from "./dom.js";
import { photo } from "./photo.js";

/**
 * What a slider shows is factor · valueᵖᵒʷᵉʳ.
 * @typedef {{label: string, low: number, high: number, factor?: number, power?: number}} Unit
 */

/** @type {Unit[]} */
const USUAL = [
  { label: "Weight w", low: 0.05, high: 100 },
  { label: "Distance σxy", low: 2, high: 300 },
  { label: "Colour σrgb", low: 2, high: 100 },
];
/** @type {Unit[]} */
const PRACTICAL = [
  { label: "γ", low: 1e-5, high: 1, factor: 0.5 },
  { label: "σ_spatial", low: 10, high: 1e5, factor: 2, power: 2 },
  { label: "σ_img", low: 10, high: 2e4, factor: 2, power: 2 },
];

/** @type {(x: number, digits: number) => number} */
const rounded = (x, digits) => Number(x.toPrecision(digits));

/** A slider has this many steps, on a logarithmic scale. */
const STEPS = 100;

/**
 * Returns the options of the photo's own kernels, or of stronger ones for weakened unaries.
 * @param {boolean} weakened
 * @returns {Record<string, string>}
 */
function defaults(weakened) {
  const { bilateral, spatial, normalisation } = photo.kernels;
  if (weakened) return { bilateral: `8,${rounded(20 * photo.scale, 2)},12`, spatial: "0", normalisation: "symmetric" };
  return {
    bilateral: [bilateral.weight, bilateral.xy || 80, bilateral.rgb || 13].map((x) => rounded(x, 6)).join(),
    spatial: [spatial.weight, spatial.xy].map((x) => rounded(x, 6)).join(),
    normalisation,
  };
}

export class Sliders {
  /** @type {Record<string, string>} those of the options bilateral, spatial and normalisation that have been set */
  changed = {};
  #defaults = defaults(false);
  #units = USUAL;
  #sliders;

  /**
   * @param {HTMLElement} form
   * @param {() => void} onMove
   */
  constructor(form, onMove) {
    this.#sliders = ["weight", "xy", "rgb"].map((name) => ({
      input: Object.assign(find(`[name=${name}]`, HTMLInputElement, form), { min: 0, max: STEPS }),
      output: find(`[name=${name}-value]`, HTMLOutputElement, form),
      label: find(`label[for=${name}]`, HTMLElement, form),
    }));
    this.#sliders.forEach(({ input }, i) =>
      input.addEventListener("input", () => {
        const { low, high, factor = 1, power = 1 } = this.#units[i];
        const isOff = i === 0 && input.valueAsNumber === 0;
        const shown = isOff ? 0 : rounded(low * (high / low) ** (input.valueAsNumber / STEPS), 2);
        this.changed.bilateral = this.#bilateral().with(i, rounded((shown / factor) ** (1 / power), 6)).join();
        this.#caption(i, shown);
        onMove();
      }),
    );
  }

  get kernels() {
    return { ...this.#defaults, ...this.changed };
  }

  /**
   * @param {URLSearchParams} settings
   * @param {boolean} weakened
   */
  load(settings, weakened) {
    this.#defaults = defaults(weakened);
    this.changed = Object.fromEntries([...settings].filter(([name]) => name in this.#defaults));
    this.#units = this.kernels.normalisation === "none" ? PRACTICAL : USUAL;
    this.#sliders.forEach(({ input, label }, i) => {
      const { label: text, low, high, factor = 1, power = 1 } = this.#units[i];
      const shown = factor * this.#bilateral()[i] ** power;
      input.value = String(shown > 0 ? Math.max(1, (STEPS * Math.log(shown / low)) / Math.log(high / low)) : 0);
      label.textContent = text;
      this.#caption(i, shown);
    });
  }

  #bilateral() {
    const [weight, xy = 80, rgb = 13] = this.kernels.bilateral.split(",").map(Number);
    return [weight, xy, rgb];
  }

  /** @type {(i: number, shown: number) => void} */
  #caption(i, shown) {
    const { input, output } = this.#sliders[i];
    output.value = input.ariaValueText = String(rounded(shown, 3));
  }
}
