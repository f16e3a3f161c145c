// The start page: a photo is dropped, picked or pasted. Many become a batch.

import { call, get, upload } from "./api.js";
import { filesOfInput, isBatch, onPick, startBatch } from "./batch-upload.js";
import { find } from "./dom.js";
import { send, showProgress } from "./sending.js";

/** @typedef {import("./batch-upload.js").Picked} Picked */

const WORKING = "Finding classes and instances…";
const zone = find("#dropzone", HTMLElement);
const model = find("#model", HTMLSelectElement);

/**
 * @param {File} file
 * @param {import("./sending.js").Watch} watch
 */
async function segment(file, watch) {
  const limit = Number(zone.dataset.limit);
  if (file.size > limit * 2 ** 20) throw new Error(`${file.name} has ${Math.ceil(file.size / 2 ** 20)} MB, and the limit is ${limit} MB.`);
  const form = new FormData();
  form.append("model", model.value);
  form.append("photo", file);
  let downloading = false;
  const poll = setInterval(async () => {
    const { name, done = 0, total = 0 } = await call("GET", "/api/v1/backbone").catch(() => ({})); // the upload reports what is wrong
    if (total > 0) showProgress(`Downloading ${name}, this once…`, done, total);
    else if (downloading) showProgress(WORKING);
    downloading = total > 0;
  }, 300);
  try {
    return (await upload("/api/v1/segment", form, watch)).links.page;
  } finally {
    clearInterval(poll);
  }
}

/** @param {Picked[] | Promise<Picked[]>} picking */
function take(picking) {
  send(WORKING, async (watch) => {
    const picked = await picking;
    return isBatch(picked) ? startBatch(picked, { model: model.value }, watch) : segment(picked[0].file, watch);
  });
}

onPick(zone, take);
zone.addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest("label, #busy") && find("#busy", HTMLElement).hidden) find("#photo", HTMLElement).click();
});
document.addEventListener("paste", ({ clipboardData }) => clipboardData?.files.length && take(filesOfInput(clipboardData.files)));
find("#example", HTMLElement).addEventListener("click", () =>
  take(get("/example.png").then(async (response) => filesOfInput([new File([await response.blob()], "Generated street.png")]))),
);

const showTerms = () => (find("#terms", HTMLElement).textContent = model.selectedOptions[0].dataset.terms ?? "");
model.addEventListener("change", showTerms);
const asked = new URLSearchParams(location.search).get("model");
for (const option of model.options) if (option.value === asked) option.selected = true;
showTerms();
