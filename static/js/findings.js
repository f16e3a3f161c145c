// The list of instances with the corrections to them.

import { element, find } from "./dom.js";
import { entry, photo } from "./photo.js";
import { stage } from "./viewer.js";
import { announce, bench, colourOf, correct, hover, isShown, on, select } from "./workbench.js";

const list = find("#instances", HTMLElement);
const threshold = find("#threshold", HTMLInputElement);
const reclass = find("#reclass", HTMLSelectElement);
const [merge, split, remove, cutout] = ["#merge", "#split", "#remove", "#cutout"].map((id) => find(id, HTMLButtonElement));

const shownInstances = () => bench.result?.instances.filter(isShown) ?? [];

function showInstances() {
  threshold.value = find("#least", HTMLOutputElement).value = bench.threshold.toFixed(2);
  const [shown, all] = [shownInstances(), bench.result?.instances.length];
  find("#count", HTMLElement).textContent = shown.length === all ? String(all) : `${shown.length} of ${all}`;
  list.replaceChildren(
    ...shown.map((instance) => {
      const { id } = instance;
      const row = element("button", { type: "button", value: String(id) }, ...entry(colourOf(instance), `${instance.class} ${id}`, photo.labelling && instance.score === 1 ? "" : instance.score.toFixed(2)));
      row.addEventListener("click", (event) => select(id, event.shiftKey || event.ctrlKey || event.metaKey || matchMedia("(pointer: coarse)").matches));
      row.addEventListener("dblclick", frameSelection);
      for (const type of ["pointerenter", "focus"]) row.addEventListener(type, () => hover(id));
      for (const type of ["pointerleave", "blur"]) row.addEventListener(type, () => hover(0));
      return row;
    }),
  );
  if (shown.length === 0) list.append(element("p", { className: "muted" }, all ? "All are hidden. Lower the score to see more." : photo.labelling ? "None yet." : "None were found. A click or the brush can add one."));
  for (const id of bench.selected) if (!shown.some((instance) => instance.id === id)) bench.selected.delete(id);
}

function showFocus() {
  for (const row of list.querySelectorAll("button")) {
    const selected = bench.selected.has(Number(row.value));
    const hidden = () => row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight;
    if (selected && row.ariaPressed !== "true" && hidden()) list.scrollTop = row.offsetTop;
    row.ariaPressed = String(selected);
    row.classList.toggle("hovered", Number(row.value) === bench.hovered);
  }
  merge.disabled = bench.selected.size < 2;
  split.disabled = cutout.disabled = bench.selected.size !== 1;
  remove.disabled = reclass.disabled = bench.selected.size === 0;
}

export function frameSelection() {
  const { result } = bench;
  const boxes = result?.instances.filter(({ id }) => bench.selected.has(id)).map(({ box }) => box) ?? [];
  if (!result || boxes.length === 0) return;
  const scale = photo.width / result.masks.width;
  const [x, y] = [0, 1].map((axis) => scale * Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => scale * Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  stage.frame({ x, y, width: right - x, height: bottom - y });
}

/** @param {number} by places in the list */
export function selectNext(by) {
  const ids = shownInstances().map(({ id }) => id);
  const at = ids.findLastIndex((id) => bench.selected.has(id));
  select(ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length) ?? 0);
}

/**
 * The selection ends at once, so that a double click corrects it only once.
 * @param {string} action
 * @param {object} [details]
 */
function correctSelection(action, details) {
  const instances = [...bench.selected];
  select(0);
  correct(action, { instances, ...details });
}

let typed = false; // a closed menu changes with every letter, so it then waits for Enter

function reclassify() {
  if (reclass.value) correctSelection("class", { class: reclass.value });
  reclass.value = "";
}

merge.addEventListener("click", () => correctSelection("merge"));
split.addEventListener("click", () => correctSelection("split"));
remove.addEventListener("click", () => correctSelection("delete"));
cutout.addEventListener("click", () => element("a", { href: `${photo.api}/instances/${[...bench.selected][0]}` }).click());
reclass.addEventListener("change", () => typed || reclassify());
reclass.addEventListener("keydown", (event) => {
  typed = event.key !== "Enter";
  if (event.key === "Escape") reclass.value = "";
  if (event.key !== "Enter" || !reclass.value) return;
  event.preventDefault();
  reclassify();
});
for (const type of ["keyup", "pointerdown"]) reclass.addEventListener(type, () => (typed = false));
reclass.addEventListener("blur", () => ([reclass.value, typed] = ["", false]));
threshold.addEventListener("input", () => {
  bench.threshold = threshold.valueAsNumber;
  announce("look");
});
threshold.addEventListener("change", () => correct("threshold", { minScore: threshold.valueAsNumber, newStep: true }));

on(["result", "look"], showInstances);
on(["result", "look", "focus"], showFocus);
showFocus();
