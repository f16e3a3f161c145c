// The labelling page: the viewer, with a data set's classes and the way to its other photos.

import "./actions.js";
import { prepare } from "./anything.js";
import { call } from "./api.js";
import { finish } from "./clicker.js";
import { choice, find, pageData } from "./dom.js";
import { KEYS, press } from "./keys.js";
import { photo } from "./photo.js";
import { count } from "./units.js";
import { brushClass, colouring, opacity, outlined, radius, spread, tool, useTool } from "./viewer.js";
import { apply, bench, complain, correct, inTurn, on, reload, settled } from "./workbench.js";

/** @type {{set: string, previous: string, next: string, nextToDo: string, othersDone: number, enough: number}} */
const work = pageData("work");
const classes = choice(find("#classes", HTMLElement), "class");
const current = find("#strip [aria-current=true]", HTMLElement);

// The tools stay as they are from photo to photo.
const memory = `labelling ${work.set}`;
const kept = JSON.parse(sessionStorage.getItem(memory) ?? "{}");
const settings = { colouring, opacity, radius };
const switches = { outlined, spread };
for (const [name, control] of Object.entries(settings)) control.value = kept[name] ?? control.value;
for (const [name, control] of Object.entries(switches)) control.checked = kept[name] ?? control.checked;
// A class is recalled by its place, which renaming keeps. One that has just been added is the last.
const places = brushClass.length;
brushClass.selectedIndex = places > (kept.places ?? places) ? places - 1 : Math.min(Math.max(kept.place ?? 0, 0), places - 1);
classes.value = brushClass.value;
bench.byClass = colouring.value === "class";
bench.hiddenClasses.add(photo.classes[0].name);
useTool(kept.tool ?? "click");

addEventListener("pagehide", () => {
  for (const [name, control] of Object.entries({ ...settings, tool })) kept[name] = control.value;
  for (const [name, control] of Object.entries(switches)) kept[name] = control.checked;
  sessionStorage.setItem(memory, JSON.stringify({ ...kept, place: brushClass.selectedIndex, places }));
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

document.addEventListener("input", ({ target }) => {
  if (target === brushClass) classes.value = brushClass.value;
  else if (classes.radios.some((radio) => radio === target)) brushClass.value = classes.value;
  else return;
  finish();
});

/** @param {string} address is opened once everything is saved */
async function leave(address) {
  const saving = bench.unsaved > 0;
  await settled();
  if (!saving || !bench.failed) location.assign(address);
}

for (const way of /** @type {const} */ (["previous", "next"])) {
  const button = find(`#${way}`, HTMLButtonElement);
  button.disabled = !work[way];
  button.addEventListener("click", () => leave(`/photos/${work[way]}`));
}
find("#strip", HTMLElement).addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || bench.unsaved === 0) return;
  event.preventDefault();
  leave(link.href);
});
find("#done", HTMLElement).addEventListener("click", () => {
  const saving = bench.unsaved > 0;
  inTurn(() => (saving && bench.failed) || apply("done")); // a label that was lost leaves the photo open
  leave(work.nextToDo ? `/photos/${work.nextToDo}` : `/datasets/${work.set}`);
});
find("#reopen", HTMLElement).addEventListener("click", () => correct("reopen"));
find("#forget", HTMLElement).addEventListener("click", () => {
  const other = work.next || work.previous;
  if (!confirm(`Remove ${photo.name} and its labels from the data set?`)) return;
  settled().then(() => call("DELETE", photo.api)).then(() => location.replace(other ? `/photos/${other}` : `/datasets/${work.set}`), complain);
});
Object.assign(KEYS, { d: press("#done"), ",": press("#previous"), ".": press("#next"), pageup: press("#previous"), pagedown: press("#next") });

on(["result"], () => {
  const progress = bench.result?.progress ?? "";
  const done = work.othersDone + Number(progress === "done");
  const tone = { done: "good", proposed: "warn", started: "accent" }[progress] ?? "";
  Object.assign(find("#progress", HTMLElement), { textContent: progress === "proposed" ? "proposed by the model" : progress, className: `badge ${tone}` });
  find("#tally", HTMLElement).textContent = count(done);
  find("#done", HTMLElement).textContent = progress === "proposed" ? "Accept, next" : "Done, next";
  find("#train", HTMLElement).classList.toggle("ready", done >= work.enough);
  find("#reopen", HTMLElement).hidden = progress !== "done";
  current.dataset.progress = progress;
});
on(["saving"], () => {
  if (bench.unsaved === 0 && bench.result) find("img", HTMLImageElement, current).src = `${photo.api}/view/overlay.jpg?revision=${bench.result.revision}`;
});

const strip = find("#strip", HTMLElement);
strip.scrollLeft = current.offsetLeft - strip.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
reload();
if (tool.value === "click") {
  const ahead = [...new Set([work.nextToDo, work.next])].filter(Boolean);
  prepare().then(async () => {
    for (const id of ahead) await call("POST", `/api/v1/photos/${id}/prepare?ahead=true`);
  }).catch(() => {}); // the viewer reports what is wrong with this photo, and the next page with its own
}
