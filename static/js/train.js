// The form of a new run: its fields follow each other, and show the defaults that they would take.

import { find } from "./dom.js";
import "./tasks.js";

const form = find("#new-run", HTMLFormElement);
const [from, preset, optimiser] = ["from", "preset", "optimiser"].map((name) => find(`[name=${name}]`, HTMLSelectElement, form));
/** @param {HTMLSelectElement} select */
const chosen = (select) => select.selectedOptions[0].dataset;

/** @param {EventTarget | null} changed */
function adjust(changed) {
  const before = changed === preset ? "" : preset.value;
  if (changed === from) preset.value = chosen(from).preset ?? preset.value;
  if ((chosen(from).preset ?? preset.value) !== preset.value) {
    // The thesis's method starts from random weights, so that its curves show it learn.
    from.selectedIndex = [...from.options].findIndex((option) => option.value !== "thesis" && (option.dataset.preset ?? preset.value) === preset.value);
  }
  if (preset.value !== before) optimiser.value = String(chosen(preset).optimiser);
  find("[name=steps]", HTMLInputElement, form).placeholder = String(chosen(from).steps);
  find("[name=rate]", HTMLInputElement, form).placeholder = String(chosen(optimiser).rate);
}

form.addEventListener("change", (event) => adjust(event.target));
adjust(from);
