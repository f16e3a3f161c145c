// The unaries, and two solvers side by side. Their settings are in the page's address.

import { choice, element, find } from "./dom.js";
import { EnergyChart } from "./energy-chart.js";
import { PaneForm } from "./pane-form.js";
import { Pane } from "./pane.js";
import { percent, photo, swatch } from "./photo.js";
import { Sliders } from "./sliders.js";
import { couldStartConvex, verdict } from "./verdict.js";

const CHOICES = { view: "labels", x: "iterations", y: "rounded", unaries: photo.own ? "own" : "weakened" };
const SOLVERS = ["convex", "nonconvex"];

const root = find("#comparison", HTMLElement);
const weaken = find("#weaken", HTMLInputElement);
const warm = find("#warm", HTMLButtonElement);
const forms = [..."AB"].map((name) => new PaneForm(find(`#pane-${name}`, HTMLFormElement)));
export const panes = forms.map(({ form }, i) => new Pane(form, "AB"[i], () => refresh("news"), (reset) => retry(i, reset)));
const before = new Pane(find("#before", HTMLElement), "", () => refresh("news"), (reset) => load(reset ? new URLSearchParams() : settings()));
const all = [...panes, before];
const sliders = new Sliders(find("#kernels", HTMLElement), () => solve(all));
const chart = new EnergyChart(find("#energy", HTMLElement), () => refresh("cursor"));

/** @param {string} name */
const chosen = (name) => choice(document, name).value;

/** @type {Set<Pane>} */
const waiting = new Set();
let starting = false;

/**
 * Solves again. While a slider is dragged, each solve gets as far as its first answer.
 * @param {Pane[]} which
 */
async function solve(which) {
  for (const pane of which) waiting.add(pane);
  save();
  if (starting) return;
  for (starting = true; waiting.size > 0; ) {
    const shared = { ...sliders.kernels, ...(chosen("unaries") === "weakened" && { weaken: weaken.value }) };
    const begun = [...waiting].map((pane) => {
      const query = forms[panes.indexOf(pane)]?.query(shared, pane.name) ?? new URLSearchParams({ ...shared, solver: "none" });
      return pane.solve(query, chosen("view") === "fractional" ? "certainty" : "labels");
    });
    waiting.clear();
    await Promise.all(begun);
  }
  starting = false;
}

/** @type {(i: number, reset: boolean) => void} */
function retry(i, reset) {
  if (reset && before.failed) return load(new URLSearchParams()); // the shared settings are at fault
  if (reset) forms[i].settings = { solver: forms[i].settings.solver ?? SOLVERS[i] };
  solve(all.filter((pane) => pane.failed));
}

/** @type {Set<string>} */
const due = new Set();

/** @param {"news" | "view" | "cursor"} cause */
function refresh(cause) {
  if (due.size === 0) requestAnimationFrame(show);
  due.add(cause);
}

function show() {
  const causes = new Set(due);
  due.clear();
  const view = chosen("view");
  const changed = panes.map((pane) => pane.seek(chart.iteration(pane)) || causes.has("view"));
  if (before.seek(Infinity)) before.paint("labels", null);
  panes.forEach((pane, i) => {
    if (changed[i] || (view === "disagreement" && changed[1 - i])) pane.paint(view, panes[1 - i].frame);
  });
  if (causes.has("news")) report();
  if (causes.has("news") || causes.has("view")) chart.draw(panes, chosen("x") === "ms", chosen("y"));
  if (causes.has("news") || changed.includes(true)) find("#key", HTMLElement).replaceChildren(...key(view));
}

function report() {
  all.forEach((pane, i) => pane.report(panes[(i + 1) % 2]));
  const [outcome, reason] = verdict(panes);
  find("#verdict", HTMLElement).replaceChildren(element("b", {}, outcome), reason);
  const cold = panes.findLast(couldStartConvex);
  Object.assign(warm, { hidden: !cold, textContent: `Start ${cold?.name} from the convex solution` });
}

/**
 * Says what the colours mean.
 * @param {string} view
 * @returns {(Node | string)[]}
 */
function key(view) {
  const [a, b] = panes.map(({ frame }) => frame?.planes[0]);
  if (!a || !b) return [];
  if (view === "fractional") return ["Dark where the relaxed solution is one label, and brightest where no label has more than a half."];
  let differing = 0;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) differing++;
  const apart = `The panes disagree on ${percent(differing / a.length)} of the pixels.`;
  if (view === "disagreement") return [`${apart} Each shows its own labels there.`];
  const seen = new Uint32Array(256);
  for (let i = 0; i < a.length; i += 7) for (const labels of [a, b]) seen[labels[i]]++;
  const largest = [...photo.classes.keys()].filter((label) => seen[label]).sort((p, q) => seen[q] - seen[p]).slice(0, 12);
  return [element("span", {}, apart), ...largest.map((label) => element("span", { className: "check" }, swatch(photo.classes[label].color), photo.classes[label].name))];
}

/** Returns all that the page shows, as load takes it. */
export function settings() {
  const values = new URLSearchParams({ ...sliders.changed, weaken: weaken.value });
  forms.forEach((form, i) => {
    for (const [option, value] of Object.entries(form.settings)) values.set(`${"ab"[i]}.${option}`, value);
  });
  for (const name of Object.keys(CHOICES)) values.set(name, chosen(name));
  return values;
}

function save() {
  const search = `?${settings()}`.replaceAll("%2C", ",");
  if (search !== location.search) history.replaceState(null, "", search);
}

/** @param {URLSearchParams} values those that it lacks take their defaults */
export function load(values) {
  for (const [name, usual] of Object.entries(CHOICES)) choice(document, name).value = values.get(name) || usual;
  const weakened = chosen("unaries") === "weakened";
  Object.assign(weaken, { value: values.get("weaken") ?? "0.7", disabled: !weakened });
  sliders.load(values, weakened);
  forms.forEach((form, i) => {
    const prefix = `${"ab"[i]}.`;
    const own = [...values].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]);
    form.settings = { solver: SOLVERS[i], ...Object.fromEntries(own) };
  });
  refresh("view");
  solve(all);
}

/**
 * Starts the solves.
 * @param {(options: string) => void} adopt makes the photo's result with a pane's options. Those for weakened unaries are left out.
 */
export function startComparison(adopt) {
  root.classList.toggle("panorama", photo.width > 2.2 * photo.height);
  forms.forEach((own, i) => {
    own.form.addEventListener("change", () => solve([panes[i]]));
    own.form.querySelector("[name=adopt]")?.addEventListener("click", () => adopt(String(new URLSearchParams({ ...sliders.changed, ...own.settings }))));
  });
  weaken.addEventListener("input", () => solve(all));
  warm.addEventListener("click", () => {
    const i = panes.findLastIndex(couldStartConvex);
    forms[i].settings = { ...forms[i].settings, start: "convex" };
    solve([panes[i]]);
  });
  for (const group of document.querySelectorAll(".choice")) {
    group.addEventListener("change", ({ target }) => {
      if (!(target instanceof HTMLInputElement)) return;
      if (target.name === "unaries") load(settings());
      if (target.value === "fractional") solve(panes); // only then do frames say how certain a pixel is
      refresh("view");
      save();
    });
  }
  load(new URLSearchParams(location.search));
}
