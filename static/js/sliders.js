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

export class Sliders {
  /** @type {Record<string, string>} the options bilateral, spatial and normalisation */
  kernels = {};
  #units = USUAL;
  #sliders;

  /**
   * @param {HTMLElement} form
   * @param {() => void} onMove
   */
  constructor(form, onMove) {
    this.#sliders = ["weight", "xy", "rgb"].map((name) => ({
      input: find(`[name=${name}]`, HTMLInputElement, form),
      output: find(`[name=${name}-value]`, HTMLOutputElement, form),
      label: find(`[data-label=${name}]`, HTMLElement, form),
    }));
    this.#sliders.forEach(({ input }, i) =>
      input.addEventListener("input", () => {
        const { factor = 1, power = 1 } = this.#units[i];
        const off = i === 0 && input.valueAsNumber <= Number(input.min);
        const shown = off ? 0 : rounded(10 ** input.valueAsNumber, 2);
        this.kernels.bilateral = this.#bilateral().with(i, rounded((shown / factor) ** (1 / power), 6)).join();
        this.#caption(i, shown);
        onMove();
      }),
    );
  }

  /** @param {URLSearchParams} settings those that it lacks are the photo's own */
  load(settings) {
    const { bilateral, spatial, normalisation } = photo.kernels;
    const defaults = {
      bilateral: [bilateral.weight, bilateral.xy || 80, bilateral.rgb || 13].map((x) => rounded(x, 6)).join(),
      spatial: [spatial.weight, spatial.xy].map((x) => rounded(x, 6)).join(),
      normalisation,
    };
    this.kernels = Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, settings.get(name) ?? value]));
    this.#units = this.kernels.normalisation === "none" ? PRACTICAL : USUAL;
    this.#sliders.forEach(({ input, label }, i) => {
      const { label: text, low, high, factor = 1, power = 1 } = this.#units[i];
      const shown = factor * this.#bilateral()[i] ** power;
      const [min, max] = [Math.min(low, shown / 2 || low), Math.max(high, shown || high)].map(Math.log10);
      Object.assign(input, { min, max });
      input.value = String(shown > 0 ? Math.log10(shown) : min);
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
