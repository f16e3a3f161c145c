// The gallery: selecting photos, to delete them or to add them to a data set.

import { offerDataset } from "./add-to-dataset.js";
import { call } from "./api.js";
import { find, showError } from "./dom.js";

const boxes = [...document.querySelectorAll("input")].filter((input) => input.closest(".gallery"));
const checked = () => boxes.filter((box) => box.checked);

if (boxes.length > 0) {
  const all = find("#all", HTMLInputElement);
  const [add, remove] = ["#add", "#delete"].map((id) => find(id, HTMLButtonElement));
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  document.addEventListener("change", () => {
    remove.disabled = checked().length === 0;
    add.disabled = remove.disabled || checked().some((box) => "own" in box.dataset);
  });
  add.addEventListener("click", () => offerDataset(checked().map(({ value }) => value)));
  remove.addEventListener("click", async () => {
    const photos = checked();
    if (!confirm(`Delete ${photos.length === 1 ? "this photo with its" : `${photos.length} photos with their`} results and corrections?`)) return;
    let failure;
    for (const box of photos) {
      await call("DELETE", `/api/v1/photos/${box.value}`).then(() => {
        box.checked = false;
        box.closest("li")?.remove();
      }, (error) => (failure = error));
    }
    if (failure) showError("#error", failure);
    else location.reload();
  });
}
