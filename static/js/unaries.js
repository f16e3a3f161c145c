// The form that takes a photo with its own unaries.

import { upload } from "./api.js";
import { find, onDrop } from "./dom.js";
import { send } from "./sending.js";

const form = find("#idle", HTMLFormElement);

function showChoices() {
  for (const zone of form.querySelectorAll(".dropzone")) {
    const name = find("input", HTMLInputElement, zone).files?.[0]?.name ?? "";
    Object.assign(find(".badge", HTMLElement, zone), { textContent: name, hidden: !name });
  }
  const name = find("[name=unary]", HTMLInputElement).files?.[0]?.name ?? "";
  find("#array", HTMLFieldSetElement).disabled = /\.png$/i.test(name);
  find("#mask", HTMLFieldSetElement).disabled = /\.npy$/i.test(name);
}

/**
 * Where a message names a flag of the command, it names the form's field instead.
 * @param {Error} error
 */
function pointAtField(error) {
  for (const field of form.querySelectorAll(".field")) {
    const flag = `--${field.querySelector("[name]")?.getAttribute("name")}`;
    error.message = error.message.replaceAll(flag, `“${field.firstElementChild?.textContent}”`);
  }
  throw error;
}

for (const zone of form.querySelectorAll("label")) {
  if (!zone.matches(".dropzone")) continue;
  onDrop(zone, (_, transfer) => {
    find("input", HTMLInputElement, zone).files = transfer.files;
    showChoices();
  });
}
form.addEventListener("change", showChoices);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  if (!find("[name=truth]", HTMLInputElement).files?.length) fields.delete("truth");
  send("Reading the unaries…", async (watch) => (await upload("/api/v1/crf?solver=none", fields, watch).catch(pointAtField)).links.page);
});
showChoices();
