// The comparison's ground truth, and the search for the kernels that match it.

import { call, upload } from "./api.js";
import { load, settings } from "./comparison.js";
import { find } from "./dom.js";
import { percent, photo } from "./photo.js";

const input = find("#truth", HTMLInputElement);
const tune = find("#tune", HTMLButtonElement);
const tuned = find("#tuned", HTMLElement);

/** @param {string} name of the truth, or empty */
function show(name) {
  Object.assign(find("#truth-name", HTMLElement), { textContent: name, title: name });
  for (const id of ["#truth-name", "#remove-truth", "#tune"]) find(id, HTMLElement).hidden = !name;
  tuned.textContent = "";
}

/** @param {import("./pane.js").Pane} pane whose solver is used */
async function search(pane) {
  const found = await call("POST", `${photo.api}/tune?${pane.query}`);
  const next = settings();
  for (const kernel of ["bilateral", "spatial"]) {
    next.set(kernel, found[kernel]);
    for (const side of "ab") next.delete(`${side}.${kernel}`);
  }
  load(next);
  tuned.textContent = `With bilateral ${found.bilateral} and spatial ${found.spatial}, the mean IoU is ${percent(found.miou)}: ` +
    `a gain of ${(100 * (found.miou - found.noCRF)).toFixed(1)} points over no CRF.`;
}

/**
 * @param {import("./pane.js").Pane} pane
 * @param {(error?: unknown) => void} complain
 */
export function watchTruth(pane, complain) {
  /** @type {(request: Promise<unknown>, name: string) => Promise<void>} */
  const change = (request, name) => request.then(() => {
    complain();
    show(name);
    load(settings());
  }, complain);
  input.addEventListener("change", () => {
    const [file, form] = [input.files?.[0], new FormData()];
    if (!file) return;
    form.append("truth", file);
    input.value = "";
    change(upload(`${photo.api}/truth`, form, { method: "PUT" }), file.name);
  });
  find("#remove-truth", HTMLElement).addEventListener("click", () => change(call("DELETE", `${photo.api}/truth`), ""));
  tune.addEventListener("click", async () => {
    Object.assign(tune, { disabled: true, textContent: "Searching…" });
    await search(pane).then(() => complain(), complain);
    Object.assign(tune, { disabled: false, textContent: "Find settings" });
  });
  show(photo.truth);
}
