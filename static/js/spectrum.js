// The eigenvalues of the cut, and the slider that cuts again.

import { call } from "./api.js";
import { Chart } from "./chart.js";
import { find } from "./dom.js";
import { photo } from "./photo.js";
import { bench, complain, correct, on } from "./workbench.js";

const slider = find("#k", HTMLInputElement);
const automatic = find("#k-auto", HTMLButtonElement);
const chart = new Chart(find("#spectrum", HTMLElement), {
  x: "eigenvalues, falling",
  whole: true,
  zoom: false,
  height: 170,
  lines: [
    { label: "the K leading", colour: "--accent", points: true },
    { label: "the rest", colour: "--muted", points: true, width: 1 },
    { label: "K", colour: "--accent", dash: [4, 4], width: 1 },
  ],
});

/** @type {number[]} */
let eigenvalues = [];
/** @type {number | null} the K that is still to be sent */
let wanted = null;
let cutting = false;
let newStep = true; // until a drag has made its step
let found = 0; // the K that the spectrum shows

/** @param {number} k */
function draw(k) {
  const numbers = eigenvalues.map((_, i) => i + 1);
  find("#k-value", HTMLOutputElement).value = String(k);
  chart.draw([
    [numbers.slice(0, k), eigenvalues.slice(0, k)],
    [numbers.slice(k), eigenvalues.slice(k)],
    [[k + 0.499, k + 0.501], [0, 1]],
  ]);
}

async function load() {
  const { result } = bench;
  const spectrum = await call("GET", `${photo.api}/view/spectrum`);
  if (result !== bench.result) return;
  const k = Math.min(Math.max(result?.k || spectrum.k, spectrum.corrected), spectrum.eigenvalues.length);
  found = spectrum.k;
  eigenvalues = spectrum.eigenvalues.slice(0, Math.max(2 * spectrum.k + 10, k));
  Object.assign(slider, { min: Math.max(spectrum.corrected, 1), max: eigenvalues.length, disabled: eigenvalues.length === 0 });
  slider.value = String(k);
  automatic.disabled = !result?.k;
  draw(k);
}

/** @param {number} k 0 lets the spectrum choose */
async function cut(k) {
  wanted = k;
  if (cutting) return;
  for (cutting = true; wanted !== null; ) {
    [k, wanted] = [wanted, null];
    const first = newStep;
    newStep = false;
    await correct("cut", { k, newStep: first });
  }
  cutting = false;
  load().catch(complain);
}

/** @param {number} change from the K that the spectrum shows */
export function cutBeside(change) {
  newStep = true;
  if (change !== 0 || bench.result?.k) cut(change && Math.max(found + change, 1));
}

slider.addEventListener("input", () => {
  draw(slider.valueAsNumber);
  cut(slider.valueAsNumber);
});
for (const type of ["pointerdown", "keydown"]) slider.addEventListener(type, () => (newStep = true));
automatic.addEventListener("click", () => cutBeside(0));
let due = 0;
on(["result"], () => {
  clearTimeout(due);
  // A correction is drawn first, and the cut is worked out again in the pause that follows.
  if (!cutting) due = setTimeout(() => load().catch(complain), bench.action ? 400 : 0);
});
