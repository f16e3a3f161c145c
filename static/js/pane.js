// One side of the comparison: its settings, its solve, and the picture of one iterate.

import { aborted, stream } from "./api.js";
import { element, explain, find } from "./dom.js";
import { decodeFrame, percent, photo, valuesAt } from "./photo.js";
import { cover, Stage } from "./stage.js";
import { heat, pack, Tint } from "./tint.js";

/**
 * @typedef {import("./photo.js").Frame} Frame
 * @typedef {{iteration: number, objective: number, gap: number, seconds: number, bound: number | null, energy?: number}} Iterate
 *
 * @typedef {object} Outcome
 * @property {number} energy
 * @property {number | null} bound
 * @property {number | null} within
 * @property {number} iterations
 * @property {number} seconds
 * @property {number} [miou]
 * @property {Record<string, number>} [iou]
 */

const OPTIONS = ["solver", "start", "direction", "step", "iterations", "tolerance", "normalisation", "bilateral", "spatial"];
const QP_ONLY = ["start", "direction", "step", "tolerance"];
const COLOURS = Uint32Array.from(photo.classes, ({ color }) => pack(color, 150));
const FRACTIONAL = Uint32Array.from(heat, (_, certainty) => heat[Math.min(255, 2 * (255 - certainty))]);
const amount = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" });

export class Pane {
  /** @type {Iterate[]} */
  iterates = [];
  /** @type {Outcome | null} */
  outcome = null;
  /** @type {Frame | null} the iterate that is shown */
  frame = null;
  /** The options of the solve. */
  query = new URLSearchParams();
  /** @type {{iteration: number, data: ArrayBuffer}[]} */
  #frames = [];
  /** @type {ArrayBuffer | undefined} */
  #decoded;
  #solving = new AbortController();
  #tint = new Tint();
  #form;
  #stage;
  #onNews;

  /**
   * @param {HTMLFormElement} form
   * @param {string} name
   * @param {() => void} onNews is told whenever there is more to show
   */
  constructor(form, name, onNews) {
    this.name = name;
    this.#form = form;
    this.#onNews = onNews;
    this.#stage = new Stage(find("canvas", HTMLCanvasElement, form), {
      draw: (context) => cover(context, this.#tint.canvas),
      hover: (point) => (point && this.frame && photo.classes[valuesAt(this.frame, point)[0]]?.name) || "",
    });
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  /** @param {string} option */
  #control(option) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(option));
  }

  /** The options that the pane sets itself. */
  get settings() {
    const solver = this.#control("solver").value;
    for (const option of QP_ONLY) this.#control(option).disabled = solver === "meanfield" || solver === "none";
    Object.assign(this.#control("iterations"), { disabled: solver === "none", placeholder: solver === "meanfield" ? "5" : "30" });
    const used = OPTIONS.map((option) => this.#control(option)).filter(({ value, disabled }) => value && !disabled);
    return Object.fromEntries(used.map(({ name, value }) => [name, value]));
  }

  set settings(values) {
    for (const option of OPTIONS) this.#control(option).value = values[option] ?? "";
  }

  /** The options that make the energy. Panes that have the same can share a bound. */
  get kernels() {
    return ["bilateral", "spatial", "normalisation"].map((option) => this.query.get(option)).join(" ");
  }

  /**
   * Cancels the solve in flight and starts the next.
   * @param {Record<string, string>} kernels unless the pane has its own
   * @param {Record<string, string>} extras what the socket is to send
   * @returns {Promise<void>} settles when the server has begun to answer
   */
  solve(kernels, extras) {
    this.#solving.abort();
    this.#solving = new AbortController();
    this.query = new URLSearchParams({ ...kernels, ...this.settings });
    [this.iterates, this.#frames, this.outcome] = [[], [], null];
    this.#setState("solving");
    for (const option of ["bilateral", "spatial"]) this.#control(option).placeholder = kernels[option];
    for (const link of this.#form.querySelectorAll("a")) link.href = `${photo.api}/crf?${this.query}&output=${link.dataset.output}`;
    for (const output of ["marginals", "trace"]) find(`[data-output=${output}]`, HTMLElement, this.#form).hidden = this.query.get("solver") === "none";
    return new Promise((begun) => {
      stream(`${photo.api}/solve?${this.query}&${new URLSearchParams(extras)}`, {
        signal: this.#solving.signal,
        onMessage: (message) => {
          if (message.done) this.outcome = message;
          else this.iterates.push(message);
          if (message.done) this.#setState("done");
          this.#onNews();
          begun();
        },
        onBinary: (data) => {
          this.#frames.push({ iteration: new Uint32Array(data, 0, 1)[0], data });
          this.#onNews();
        },
      }).catch((error) => {
        if (!aborted(error)) this.#setState("failed", explain(error));
        begun();
      });
    });
  }

  /** @type {(state: string, error?: string) => void} */
  #setState(state, error = "") {
    this.#form.dataset.state = state;
    find(".notice", HTMLElement, this.#form).textContent = error;
    this.#form.querySelector("[name=adopt]")?.toggleAttribute("disabled", state !== "done");
    this.#onNews();
  }

  /**
   * Chooses the iterate to show, and reports whether it is another than before.
   * @param {number} iteration the latest up to this
   */
  seek(iteration) {
    const found = this.#frames.findLast((frame) => frame.iteration <= iteration);
    const label = find(".iterate", HTMLOutputElement, this.#form);
    label.hidden = !found || this.iterates.length === 0 || (this.outcome != null && iteration === Infinity);
    label.value = `iteration ${found?.iteration}`;
    if (!found || found.data === this.#decoded) return false;
    [this.frame, this.#decoded] = [decodeFrame(found.data), found.data];
    return true;
  }

  /**
   * @param {string} view labels, disagreement or fractional
   * @param {Frame | null} other the other pane's iterate
   */
  paint(view, other) {
    if (!this.frame) return;
    const [labels, certainty] = this.frame.planes;
    if (view === "fractional") {
      this.#tint.lookUp(this.frame, certainty ?? new Uint16Array(labels.length).fill(255), FRACTIONAL);
    } else if (view === "disagreement" && other) {
      const [others, same] = [other.planes[0], pack([128, 128, 128], 200)];
      this.#tint.paint(this.frame, (pixels) => {
        for (let i = 0; i < pixels.length; i++) pixels[i] = labels[i] === others[i] ? same : COLOURS[labels[i]] | 0xff000000;
      });
    } else {
      this.#tint.lookUp(this.frame, labels, COLOURS);
    }
    this.#stage.redraw();
  }

  /**
   * Writes what the solve has found. The other pane's bound holds for this one too, if the energy is the same.
   * @param {Pane} other
   */
  report(other) {
    const box = find("[data-report]", HTMLElement, this.#form);
    if (!this.outcome) return box.replaceChildren(this.#form.dataset.state === "solving" ? "Solving…" : "");
    const { energy, iterations, seconds, miou, iou = {} } = this.outcome;
    const proofs = this.outcome.within == null ? [] : [this.outcome.within];
    const proof = other.kernels === this.kernels ? other.outcome : null;
    if (proof?.within && proof.bound != null) proofs.push((proof.within * Math.max(energy - proof.bound, 0)) / (proof.energy - proof.bound));
    /** @type {(text: string, title?: string) => HTMLElement} */
    const line = (text, title = "") => element("div", { className: "muted", title }, text);
    box.replaceChildren(
      element("div", {}, "Rounded energy ", element("b", {}, amount.format(energy))),
      line(`${iterations} iteration${iterations === 1 ? "" : "s"}, ${Math.round(1000 * seconds)} ms`),
    );
    if (proofs.length > 0) {
      box.append(line(`Proven within ${Math.ceil(1000 * Math.min(...proofs)) / 10}% of the best possible labelling`, "For the lattice's energy, counted from the sum of the least unaries"));
    }
    if (miou !== undefined) {
      const rows = Object.entries(iou).map(([name, value]) => line(`${name}: ${percent(value)}`));
      box.append(element("details", {}, element("summary", {}, "Mean IoU ", element("b", {}, percent(miou))), ...rows));
    }
  }
}
