// Two solvers side by side. Their settings are in the page's address.

import { upload } from "./api.js";
import { choice, closeMenus, element, explain, find } from "./dom.js";
import { EnergyChart } from "./energy-chart.js";
import { Pane } from "./pane.js";
import { percent, photo, swatch } from "./photo.js";
import { Sliders } from "./sliders.js";

// γ = 0.002, σ_spatial = 3200 and σ_img = 288; problem 3 against problem 2.
const PRACTICAL =
  "bilateral=0.004,40,12&spatial=0&normalisation=none&" +
  "a.solver=convex-loose&a.direction=vertex&b.solver=nonconvex&b.direction=vertex&b.step=0.1";
const CHOICES = { view: "labels", x: "iterations", y: "energy" };

const root = find("#comparison", HTMLElement);
const rounded = find("#rounded", HTMLInputElement);
const forms = [...root.querySelectorAll("form.pane")].map((form) => /** @type {HTMLFormElement} */ (form));
const panes = forms.map((form, i) => new Pane(form, "AB"[i], () => refresh("news")));
const sliders = new Sliders(find("#kernels", HTMLElement), () => solve(panes));
const chart = new EnergyChart(find("#energy", HTMLElement), () => refresh("cursor"));

/** @type {Set<Pane>} */
const waiting = new Set();
let starting = false;

/**
 * Solves again. While a slider is dragged, each solve gets as far as its first answer.
 * @param {Pane[]} which
 */
async function solve(which) {
  for (const pane of which) waiting.add(pane);
  if (starting) return;
  for (starting = true; waiting.size > 0; ) {
    const extras = { preview: choice(root, "view").value === "fractional" ? "certainty" : "labels", rounded: String(rounded.checked) };
    const begun = [...waiting].map((pane) => pane.solve(sliders.kernels, extras));
    waiting.clear();
    await Promise.all(begun);
  }
  starting = false;
  save();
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
  const view = choice(root, "view").value;
  const changed = panes.map((pane) => pane.seek(chart.iteration(pane)) || causes.has("view"));
  panes.forEach((pane, i) => {
    if (changed[i] || (view === "disagreement" && changed[1 - i])) pane.paint(view, panes[1 - i].frame);
    if (causes.has("news")) pane.report(panes[1 - i]);
  });
  if (causes.has("news") || causes.has("view")) chart.draw(panes, choice(root, "x").value === "ms", choice(root, "y").value === "gap");
  if (causes.has("news") || changed.includes(true)) find("#key", HTMLElement).replaceChildren(...key(view));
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
  if (view === "disagreement") {
    let differing = 0;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) differing++;
    return [`The panes disagree on ${percent(differing / a.length)} of the pixels. Each shows its own labels there.`];
  }
  if (document.querySelector("#legend")) return [];
  const used = new Uint8Array(256);
  for (let i = 0; i < a.length; i += 7) used[a[i]] = used[b[i]] = 1;
  return photo.classes.flatMap(({ name, color }, label) => (used[label] ? element("span", { className: "check" }, swatch(color), name) : []));
}

function save() {
  const settings = new URLSearchParams(sliders.kernels);
  for (const pane of panes) {
    for (const [option, value] of Object.entries(pane.settings)) settings.set(`${pane.name.toLowerCase()}.${option}`, value);
  }
  for (const [name, usual] of Object.entries(CHOICES)) if (choice(root, name).value !== usual) settings.set(name, choice(root, name).value);
  if (rounded.checked) settings.set("rounded", "true");
  const search = `?${settings}`.replaceAll("%2C", ",");
  if (search !== location.search) history.replaceState(null, "", search);
  for (const link of document.querySelectorAll("a#expand, a#back")) /** @type {HTMLAnchorElement} */ (link).search = search;
}

/** @param {URLSearchParams} settings */
function load(settings) {
  sliders.load(settings);
  panes.forEach((pane, i) => {
    const prefix = `${pane.name.toLowerCase()}.`;
    const own = [...settings].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]);
    pane.settings = { solver: ["convex", "nonconvex"][i], ...Object.fromEntries(own) };
  });
  solve(panes);
}

/**
 * Starts both solves.
 * @param {(settings: string) => void} [adopt] makes a pane's labelling the photo's result
 */
export function startComparison(adopt) {
  closeMenus();
  root.classList.toggle("panorama", photo.width > 2.2 * photo.height);
  forms.forEach((form, i) => {
    form.addEventListener("change", () => solve([panes[i]]));
    form.querySelector("[name=adopt]")?.addEventListener("click", () => adopt?.(String(panes[i].query)));
  });
  rounded.addEventListener("change", () => solve(panes));
  for (const group of root.querySelectorAll(".choice")) {
    group.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && target.value === "fractional") solve(panes); // only then do frames say how certain a pixel is
      refresh("view");
      save();
    });
  }
  find("#practical", HTMLElement).addEventListener("click", () => load(new URLSearchParams(PRACTICAL)));
  find("#defaults", HTMLElement).addEventListener("click", () => load(new URLSearchParams()));
  const truth = find("#truth", HTMLInputElement);
  truth.addEventListener("change", async () => {
    const [form, notice] = [new FormData(), find("#comparison-error", HTMLElement)];
    for (const file of truth.files ?? []) form.append("truth", file);
    truth.value = notice.textContent = "";
    await upload(`${photo.api}/truth`, form, { method: "PUT" }).then(() => solve(panes), (error) => (notice.textContent = explain(error)));
  });

  const settings = new URLSearchParams(location.search);
  for (const [name, usual] of Object.entries(CHOICES)) choice(root, name).value = settings.get(name) ?? usual;
  rounded.checked = settings.has("rounded");
  load(settings);
}
