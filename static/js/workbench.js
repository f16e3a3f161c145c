// The result that the page shows, what is selected and hidden in it, and the corrections to it.

import { ApiError, call } from "./api.js";
import { showError } from "./dom.js";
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
 * @property {number} issued the latest id that an instance was given
 * @property {boolean} [rough] a closer look would outline the latest click's object better
 * @property {string} [progress] of a data set's photo
 * @property {import("./photo.js").Photo["classes"]} classes
 * @property {Instance[]} instances also those below minScore
 * @property {number} minScore
 * @property {Record<string, number>} shares
 * @property {number} [skyViewFactor] of a panorama
 * @property {import("./photo.js").Frame} masks classes and instances
 *
 * @typedef {"result" | "look" | "focus" | "saving"} Change to the result, to what is hidden and how it is coloured, to what is
 * pointed at, or to what has been saved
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
  /** The correction that gave the result; empty if it was loaded. */
  action: "",
  /** How many turns have yet to end. */
  unsaved: 0,
  /** The latest correction failed. */
  failed: false,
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
export const complain = (error) => showError("#error", error);

/** @param {Omit<Result, "masks"> & {masks: string, colors: RGB[], hidden: Instance[]}} answer */
function take(answer, action = "") {
  if (JSON.stringify(answer.classes) !== JSON.stringify(photo.classes)) return location.reload(); // they were changed in another tab
  bench.action = action;
  const masks = decodeFrame(Uint8Array.fromBase64(answer.masks).buffer);
  bench.result = { ...answer, masks, instances: [...answer.instances, ...answer.hidden].map((instance, i) => ({ ...instance, colour: answer.colors[i] })) };
  // The slider has shown its effect already, and may have been moved again since.
  if (action !== "threshold") {
    bench.threshold = answer.minScore;
    bench.selected.clear();
    bench.hovered = 0;
  }
  announce("result");
}

export const reload = () => call("GET", `${photo.api}/view/state`).then((answer) => take(answer), complain);

/** @type {Promise<void>} */
let last = Promise.resolve();

/**
 * Does some work after all that was begun before it. It never fails, but shows its error.
 * @param {() => unknown} work
 */
export function inTurn(work) {
  bench.unsaved++;
  announce("saving");
  return (last = last.then(async () => {
    try {
      await work();
    } catch (error) {
      bench.failed = true;
      complain(error);
      if (error instanceof ApiError && error.status === 409) await reload();
    }
    bench.unsaved--;
    announce("saving");
  }));
}

/**
 * Makes a correction, within a turn.
 * @param {string} action
 * @param {Record<string, unknown>} [details]
 */
export async function apply(action, details = {}) {
  complain(null);
  take(await call("POST", `${photo.api}/edits`, { action, revision: bench.result?.revision, ...details }), action);
  bench.failed = false;
}

/**
 * Makes a correction in its turn.
 * @param {string} action
 * @param {Record<string, unknown>} [details]
 */
export const correct = (action, details) => inTurn(() => ((action === "undo" || action === "redo") && !bench.result?.[action] ? null : apply(action, details)));

/** Waits until all that has been begun is saved, or has failed. */
export async function settled() {
  while (bench.unsaved > 0) await last;
}

// A link, to an export or to another page, waits for what is still being saved.
document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || bench.unsaved === 0 || event.defaultPrevented) return;
  event.preventDefault();
  await settled();
  if (!bench.failed) link.click();
});
addEventListener("beforeunload", (event) => bench.unsaved > 0 && event.preventDefault());
