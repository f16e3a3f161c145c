// The click tool. Each click is saved as it is made; until the object is finished, the next one redraws it.

import { prepare } from "./anything.js";
import { find } from "./dom.js";
import { photo, pixelAt, valuesAt } from "./photo.js";
import { announce, apply, bench, inTurn, on } from "./workbench.js";

/**
 * @typedef {import("./photo.js").Point} Point
 * @typedef {{class: string, clicks: (Point & {outside: boolean})[], box?: number[], reading: number, seen: number}} Prompt
 */

const READINGS = 3;
const SLIP = 6; // CSS pixels that a click may move by, and be no box

const [finishButton, readingButton] = ["#finish", "#reading"].map((id) => find(id, HTMLButtonElement));

/** @type {Prompt[]} the open object's, one for each step that undo can take back */
let steps = [];
let id = 0;

export const isOpen = () => steps.length > 0;

function show() {
  finishButton.disabled = readingButton.disabled = !isOpen();
  find("#click-hint", HTMLElement).textContent = isOpen() ? "Click outside it to add, inside it to take away." : "Click an object, or drag a box around it.";
  announce("focus");
}

/**
 * Shows a quick mask, and then a closer look's if the object is small.
 * @param {Prompt} prompt
 * @param {Prompt[]} earlier the steps that stay
 * @param {boolean} refine
 */
async function ask(prompt, earlier, refine) {
  await prepare();
  await apply("click", { ...prompt, refine, quick: true });
  [steps, id] = [[...earlier, prompt], bench.result?.issued ?? 0];
  show();
  if (bench.result?.rough) await apply("click", { ...prompt, refine: true });
}

/** @type {(point: Point, name: string) => boolean} */
function isOnObject(point, name) {
  const [label, owner] = bench.result ? valuesAt(bench.result.masks, point) : [];
  const under = photo.classes[label];
  return under?.name === name && (!under.group || owner === id);
}

/** @param {Point[]} line */
function boxOf(line) {
  const [from, to] = [line[0], line[line.length - 1]];
  return [Math.min(from.x, to.x), Math.min(from.y, to.y), Math.max(Math.abs(to.x - from.x), 1), Math.max(Math.abs(to.y - from.y), 1)];
}

/**
 * Takes a click, or a drag as a box around a new object.
 * @param {Point[]} line
 * @param {string} name of the class
 * @param {import("./stage.js").Stage} stage
 */
export function point(line, name, { scale, box: view }) {
  const [box, [{ x, y }]] = [boxOf(line), line];
  const dragged = line.length > 1 && Math.max(box[2], box[3]) * scale > SLIP;
  if (!dragged && pixelAt(photo, { x, y }) < 0) return;
  const fresh = { class: name, clicks: [], reading: 0, seen: Math.round(Math.max(view.width, view.height)) };
  inTurn(() => {
    const open = steps.at(-1);
    if (dragged) return ask({ ...fresh, box }, [], false);
    if (open?.class !== name) return ask({ ...fresh, clicks: [{ x, y, outside: false }] }, [], false);
    const last = open.clicks.at(-1);
    if (last && Math.hypot(last.x - x, last.y - y) * scale < SLIP) return null; // a double click
    return ask({ ...open, clicks: [...open.clicks, { x, y, outside: isOnObject({ x, y }, name) }] }, steps, true);
  });
}

export const otherReading = () =>
  inTurn(() => {
    const open = steps.at(-1);
    return open && ask({ ...open, reading: (open.reading + 1) % READINGS }, steps.slice(0, -1), true);
  });

export function finish() {
  const close = () => {
    steps = [];
    show();
  };
  if (bench.unsaved > 0) inTurn(close);
  else close();
}

/**
 * Draws the open object's clicks and box, and the box that is being dragged.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./stage.js").Stage} stage
 */
export function drawPrompt(context, { scale, line }) {
  const open = steps.at(-1);
  const box = line.length > 1 ? boxOf(line) : open?.box;
  for (const [strokeStyle, width] of /** @type {const} */ ([["#000", 3], ["#fff", 1.5]])) {
    Object.assign(context, { strokeStyle, lineWidth: width / scale });
    if (box) context.strokeRect(box[0], box[1], box[2], box[3]);
  }
  for (const { x, y, outside } of open?.clicks ?? []) {
    context.fillStyle = outside ? "#e5252a" : "#14b85a";
    context.beginPath();
    context.arc(x, y, 5 / scale, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}

finishButton.addEventListener("click", finish);
readingButton.addEventListener("click", otherReading);
on(["result"], () => {
  if (bench.action === "click") return;
  steps = bench.action === "undo" ? steps.slice(0, -1) : [];
  show();
});
show();
