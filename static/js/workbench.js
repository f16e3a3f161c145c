// The result that the page shows, what is selected and hidden in it, and the corrections to it.

import { ApiError, call } from "./api.js";
import { explain, find } from "./dom.js";
import { decodeFrame, photo } from "./photo.js";

/**
 * @typedef {import("./photo.js").RGB} RGB
 * @typedef {{id: number, class: string, score: number, box: number[], area: number, colour: RGB}} Instance at the working size
 *
 * @typedef {object} Result
 * @property {number} revision
 * @property {string} undo the action that undo would take back
 * @property {string} redo
 * @property {boolean} corrected
 * @property {number} k 0 if the spectrum chose
 * @property {string} settings of the CRF, if a pane was made the result
 * @property {Instance[]} instances
 * @property {Record<string, number>} shares
 * @property {import("./photo.js").Frame} masks classes and instances
 *
 * @typedef {"result" | "look" | "focus"} Change to the result, to what is hidden and how it is coloured, or to what is pointed at
 */

export const bench = {
  /** @type {Result | null} */
  result: null,
  /** @type {Set<number>} */
  selected: new Set(),
  hovered: 0,
  /** @type {Set<string>} */
  hiddenClasses: new Set(),
  threshold: 0,
  byClass: false,
};

const changes = new EventTarget();

/** @type {(kinds: Change[], listener: () => void) => void} */
export const on = (kinds, listener) => kinds.forEach((kind) => changes.addEventListener(kind, listener));

/** @param {Change} kind */
export const announce = (kind) => changes.dispatchEvent(new Event(kind));

/** @param {Instance} instance */
export const isShown = (instance) => instance.score >= bench.threshold && !bench.hiddenClasses.has(instance.class);

/** @param {Instance} instance */
export const colourOf = (instance) => (bench.byClass && photo.classes.find(({ name }) => name === instance.class)?.color) || instance.colour;

/**
 * @param {number} id of an instance, or 0 for none
 * @param {boolean} [adding] it joins the selection, or leaves it
 */
export function select(id, adding = false) {
  if (!adding || id === 0) bench.selected.clear();
  if (id !== 0 && !bench.selected.delete(id)) bench.selected.add(id);
  announce("focus");
}

/** @param {number} id */
export function hover(id) {
  if (id === bench.hovered) return;
  bench.hovered = id;
  announce("focus");
}

/** @param {unknown} error null clears the message */
export function complain(error) {
  find("#error", HTMLElement).textContent = error ? explain(error) : "";
}

/** @param {Omit<Result, "masks"> & {masks: string, colors: RGB[]}} answer */
function take(answer) {
  const masks = decodeFrame(Uint8Array.from(atob(answer.masks), (byte) => byte.charCodeAt(0)).buffer);
  bench.result = { ...answer, masks, instances: answer.instances.map((instance, i) => ({ ...instance, colour: answer.colors[i] })) };
  bench.selected.clear();
  bench.hovered = 0;
  announce("result");
}

export const reload = () => call("GET", `${photo.api}/view/state`).then(take, complain);

/** @type {Promise<void>} */
let last = Promise.resolve();

/**
 * Makes a correction after those before it. It never fails, but shows its error.
 * @param {string} action
 * @param {Record<string, unknown>} [details]
 */
export function correct(action, details = {}) {
  return (last = last.then(async () => {
    if ((action === "undo" || action === "redo") && !bench.result?.[action]) return;
    const viewer = find("#viewer", HTMLElement);
    viewer.ariaBusy = "true";
    complain(null);
    try {
      take(await call("POST", `${photo.api}/edits`, { action, revision: bench.result?.revision, ...details }));
    } catch (error) {
      complain(error);
      if (error instanceof ApiError && error.status === 409) await reload();
    }
    viewer.ariaBusy = null;
  }));
}
