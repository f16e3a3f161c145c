// The viewer's keys, its undo buttons, and the badge that says what is saved.

import { finish, isOpen, otherReading } from "./clicker.js";
import { find } from "./dom.js";
import { frameSelection, selectNext } from "./findings.js";
import { photo } from "./photo.js";
import { brushClass, colouring, radius, stage, toggleMasks, tool } from "./viewer.js";
import { bench, correct, on, select } from "./workbench.js";

/** @type {Record<string, string>} */
const ACTIONS = { brush: "the stroke", erase: "the erasing", precise: "the new outlines", propose: "the proposal",
  class: "the change of class", cut: "the new K", solve: "the new labelling", delete: "the deletion" };

/** @param {string} selector */
export const press = (selector) => () => find(selector, HTMLElement).hidden || find(selector, HTMLElement).click();

/** @param {string} name */
const pick = (name) => () => tool.radios.find(({ value }) => value === name)?.click();

/** @param {number} index among the classes that can be drawn */
function chooseClass(index) {
  if (index >= brushClass.length) return;
  brushClass.selectedIndex = index;
  brushClass.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {number} by */
function resizeBrush(by) {
  radius.valueAsNumber += by;
  stage.redraw();
}

/** @type {Record<string, () => unknown>} A page may add its own. */
export const KEYS = {
  ...Object.fromEntries(Array.from({ length: 9 }, (_, i) => [i + 1, () => chooseClass(i)])),
  v: pick("select"),
  a: pick("click"),
  b: pick("brush"),
  e: pick("eraser"),
  s: pick("similarity"),
  r: otherReading,
  c: () => colouring.radios[(colouring.radios.findIndex(({ checked }) => checked) + 1) % colouring.radios.length].click(),
  o: press("#outlines"),
  h: toggleMasks,
  n: () => selectNext(1),
  p: () => selectNext(-1),
  f: frameSelection,
  escape: () => (isOpen() ? finish() : select(0)),
  m: press("#merge"),
  x: press("#split"),
  delete: press("#remove"),
  backspace: press("#remove"),
  "[": () => resizeBrush(-2),
  "]": () => resizeBrush(2),
  "?": press("#help"),
};

/** @param {KeyboardEvent} event */
const typing = ({ target }, also = "") => target instanceof Element && target.closest(`dialog, select, .settings, [type=text]${also}`);

// A button that the mouse has pressed must not take the next Enter.
find("#viewer", HTMLElement).addEventListener("click", ({ target, detail }) => detail > 0 && target instanceof Element && target.closest("button")?.blur());

// This comes before the picture's own Enter, which would click at its centre.
document.addEventListener("keydown", (event) => {
  const finishing = tool.value === "click" && (event.key === " " || (event.key === "Enter" && (isOpen() || bench.unsaved > 0)));
  if (!finishing || typing(event, ", a, button, summary, [type=checkbox]")) return;
  finish();
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("keydown", (event) => {
  if (typing(event) || event.defaultPrevented) return;
  const key = event.key.toLowerCase();
  if (["backspace", "delete"].includes(key) && typing(event, ", [type=range]")) return;
  if ((event.ctrlKey && !event.altKey) || event.metaKey) { // Ctrl with Alt types brackets on some keyboards
    if (key !== "z" && key !== "y") return;
    correct(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (KEYS[key]) KEYS[key]();
  else if (!stage.zoomBy(key)) return;
  event.preventDefault();
});

for (const action of /** @type {const} */ (["undo", "redo"])) {
  const button = find(`#${action}`, HTMLButtonElement);
  button.addEventListener("click", () => correct(action));
  on(["result"], () => {
    const step = bench.result?.[action];
    Object.assign(button, { disabled: !step, title: step ? `${button.ariaLabel} ${ACTIONS[step] ?? `the ${step}`}` : "" });
  });
}

on(["result", "saving"], () => {
  const saved = photo.labelling ? "Saved" : "Corrections saved";
  const [textContent, tone] = bench.unsaved > 0 ? ["Saving…", ""] : bench.failed ? ["Last change not saved", "bad"] : [saved, "good"];
  Object.assign(find("#saved", HTMLElement), { textContent, className: `badge ${tone}`, hidden: !bench.result?.corrected && tone === "good" });
});
find("#help", HTMLElement).addEventListener("click", () => find("#hotkeys", HTMLDialogElement).showModal());
