// One picture of the comparison: its solve, and one of its iterates.

import { aborted, ApiError, stream } from "./api.js";
import { element, explain, find } from "./dom.js";
import { decodeFrame, percent, photo, valuesAt } from "./photo.js";
import { cover, Stage } from "./stage.js";
import { heat, pack, Tint } from "./tint.js";

/**
 * @typedef {import("./photo.js").Frame} Frame
 * @typedef {{iteration: number, objective: number, gap: number, seconds: number, bound: number | null, energy: number, floor: number}} Iterate
 *
 * @typedef {object} Outcome
 * @property {number} energy
 * @property {number} floor
 * @property {boolean} converged
 * @property {number} iterations
 * @property {number} seconds
 * @property {number} [miou]
 * @property {Record<string, number>} [iou]
 */

const LOOSEST_PROOF = 0.5; // beyond which one tells nobody anything
const COLOURS = Uint32Array.from(photo.classes, ({ color }) => pack(color, 150));
const FRACTIONAL = Uint32Array.from(heat, (_, certainty) => heat[Math.min(255, 2 * (255 - certainty))]);
export const amount = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" });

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
  #refused = false;
  #tint = new Tint();
  #root;
  #stage;
  #onNews;

  /**
   * @param {HTMLElement} root
   * @param {string} name
   * @param {() => void} onNews is told whenever there is more to show
   * @param {(reset: boolean) => void} retry solves again, with reset if the server has refused the settings
   */
  constructor(root, name, onNews, retry) {
    this.name = name;
    this.#root = root;
    this.#onNews = onNews;
    this.#stage = new Stage(find("canvas", HTMLCanvasElement, root), {
      draw: (context) => cover(context, this.#tint.canvas),
      hover: (point) => (point && this.frame && photo.classes[valuesAt(this.frame, point)[0]]?.name) || "",
    });
    find("[name=retry]", HTMLElement, root).addEventListener("click", () => retry(this.#refused));
  }

  get solver() {
    return this.query.get("solver") ?? "";
  }

  /** Whether it starts at the convex solution. */
  get isWarm() {
    return this.query.get("start") === "convex" && this.solver !== "convex";
  }

  get failed() {
    return this.#root.dataset.state === "failed";
  }

  /** Panes that have the same key minimise the same energy. */
  get energyKey() {
    const kernels = ["bilateral", "spatial"].map((option) => (this.query.get(option) ?? "").split(",").map(Number));
    return [...kernels.map((numbers) => (numbers[0] === 0 ? 0 : numbers)), this.query.get("normalisation")].join(" ");
  }

  /** The rounded energy at the end. Like the bound, it is counted from the sum of the least unaries. */
  get energy() {
    return this.outcome && Math.max(this.outcome.energy - this.outcome.floor, 0);
  }

  /** The best lower bound so far, which is 0 without a convex solve. */
  get bound() {
    const last = this.iterates.at(-1);
    return last?.bound == null ? 0 : Math.max(last.bound - last.floor, 0);
  }

  /**
   * Cancels the solve in flight and starts the next.
   * @param {URLSearchParams} query
   * @param {string} preview the planes that the frames are to have
   * @returns {Promise<void>} settles when the server has begun to answer
   */
  solve(query, preview) {
    this.#solving.abort();
    this.#solving = new AbortController();
    [this.query, this.iterates, this.#frames, this.outcome] = [query, [], [], null];
    this.#setState("solving");
    return new Promise((begun) => {
      stream(`${photo.api}/solve?${query}&preview=${preview}&rounded=true`, {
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
        if (!aborted(error)) this.#fail(error);
        begun();
      });
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    [this.iterates, this.#frames, this.frame, this.#decoded] = [[], [], null, undefined];
    this.#refused = error instanceof ApiError && [400, 413].includes(error.status);
    find(".notice", HTMLElement, this.#root).textContent = explain(error);
    find("[name=retry]", HTMLElement, this.#root).textContent = this.#refused ? "Reset the settings and try again" : "Try again";
    for (const menu of this.#root.querySelectorAll("details")) menu.open = false; // which would cover the message
    this.#setState("failed");
  }

  /** @param {string} state */
  #setState(state) {
    this.#root.dataset.state = state;
    find(".failure", HTMLElement, this.#root).hidden = state !== "failed";
    this.#root.querySelector("[name=adopt]")?.toggleAttribute("disabled", state !== "done");
    this.#onNews();
  }

  /**
   * Chooses the iterate to show, and reports whether it is another than before.
   * @param {number} iteration the latest up to this
   */
  seek(iteration) {
    const found = this.#frames.findLast((frame) => frame.iteration <= iteration);
    const label = find(".iterate", HTMLOutputElement, this.#root);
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
    const box = find("[data-report]", HTMLElement, this.#root);
    if (!this.outcome) return box.replaceChildren(this.#root.dataset.state === "solving" ? "Solving…" : "");
    const { iterations, seconds, miou, iou = {} } = this.outcome;
    const energy = this.energy ?? 0;
    const bound = Math.max(this.bound, other.energyKey === this.energyKey ? other.bound : 0);
    const within = Math.max(energy / bound - 1, 0);
    const facts = this.solver === "none" ? [] : [`${iterations} iteration${iterations === 1 ? "" : "s"}, ${Math.round(1000 * seconds)} ms`];
    if (facts.length > 0 && within < LOOSEST_PROOF) facts.push(`Proven within ${Math.ceil(1000 * within) / 10}% of the best`);
    const first = element("div", {}, "Rounded energy ", element("b", {}, amount.format(energy)), " ");
    if (miou !== undefined) {
      const rows = Object.entries(iou).map(([name, value]) => element("div", { className: "muted" }, `${name}: ${percent(value)}`));
      first.append(element("details", {}, element("summary", {}, "Mean IoU ", element("b", {}, percent(miou))), ...rows));
    }
    box.replaceChildren(first, element("div", { className: "muted" }, facts.join(" · ")));
  }
}
