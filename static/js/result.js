// The result page: its buttons and keys.

import { offerDataset } from "./add-to-dataset.js";
import { call } from "./api.js";
import { startComparison } from "./comparison.js";
import { find } from "./dom.js";
import { frameSelection, selectNext } from "./findings.js";
import { photo } from "./photo.js";
import "./spectrum.js";
import { colouring, radius, stage, toggleMasks, tool } from "./viewer.js";
import { bench, complain, correct, on, reload, select } from "./workbench.js";

/** @type {Record<string, string>} */
const ACTIONS = { brush: "the stroke", class: "the change of class", cut: "the new K", solve: "the new labelling", delete: "the deletion" };

/** @param {string} selector */
const press = (selector) => () => find(selector, HTMLElement).click();

/** @param {number} by */
function resizeBrush(by) {
  radius.valueAsNumber += by;
  stage.redraw();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  v: () => tool.radios[0].click(),
  b: () => tool.radios[1].click(),
  s: () => tool.radios[2].click(),
  c: () => colouring.radios[(colouring.radios.findIndex(({ checked }) => checked) + 1) % colouring.radios.length].click(),
  o: press("#outlines"),
  h: toggleMasks,
  n: () => selectNext(1),
  p: () => selectNext(-1),
  f: frameSelection,
  escape: () => select(0),
  m: press("#merge"),
  x: press("#split"),
  delete: press("#remove"),
  backspace: press("#remove"),
  "[": () => resizeBrush(-2),
  "]": () => resizeBrush(2),
  "?": press("#help"),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("dialog, select, .settings");
  if (typing || event.defaultPrevented) return;
  const key = event.key.toLowerCase();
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
on(["result"], () => {
  const settings = new URLSearchParams(bench.result?.settings);
  const solver = settings.get("solver") ?? "nonconvex";
  const textContent = solver === "none" ? "No CRF" : `Solved by ${solver}`;
  Object.assign(find("#source", HTMLElement), { hidden: settings.size === 0, title: [...settings].map((pair) => pair.join(" ")).join("\n"), textContent });
  find("#saved", HTMLElement).hidden = !bench.result?.corrected;
});

find("#help", HTMLElement).addEventListener("click", () => find("#hotkeys", HTMLDialogElement).showModal());
find("#add", HTMLElement).addEventListener("click", () => offerDataset([photo.id]));
find("#forget", HTMLElement).addEventListener("click", () => {
  if (confirm(`Delete ${photo.name} with its result and corrections?`)) call("DELETE", photo.api).then(() => location.assign("/photos"), complain);
});

reload();
startComparison(async (settings) => {
  await correct("solve", { settings });
  stage.canvas.scrollIntoView({ block: "nearest", behavior: "smooth" });
});
