// The list of batches, which takes new ones, and a batch's table.

import { showProblem } from "./actions.js";
import { aborted } from "./api.js";
import { filesOfDrop, filesOfInput, startBatch } from "./batch-upload.js";
import { find } from "./dom.js";
import { refresh, showStage } from "./tasks.js";

/** @param {HTMLElement} zone */
function takeUploads(zone) {
  const [idle, sending] = [find("#idle", HTMLElement), find("#sending", HTMLElement)];
  /** @param {Promise<import("./batch-upload.js").Picked[]> | import("./batch-upload.js").Picked[]} picked */
  async function send(picked) {
    if (idle.hidden) return;
    const upload = new AbortController();
    find("#cancel", HTMLElement).onclick = () => upload.abort();
    [idle.hidden, sending.hidden] = [true, false];
    showProblem("");
    showStage({ stage: "Looking for photos" });
    try {
      location.assign(
        await startBatch(await picked, {
          model: find("#model", HTMLSelectElement).value,
          signal: upload.signal,
          onProgress: (completed, total) => showStage({ stage: "Uploading", completed, total, bytes: true }),
        }),
      );
    } catch (error) {
      if (!aborted(error)) showProblem(error);
    }
    [idle.hidden, sending.hidden] = [false, true];
  }

  for (const input of zone.querySelectorAll("input")) {
    input.addEventListener("change", () => {
      send(filesOfInput(input.files ?? []));
      input.value = "";
    });
  }
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer?.types.includes("Files")) send(filesOfDrop(event.dataTransfer));
  });
}

const zone = document.getElementById("dropzone");
if (zone) takeUploads(zone);
else setInterval(() => !document.hidden && document.querySelector("table[data-busy]") && refresh(), 1500);

// Going back from the viewer shows the page as it was before the corrections.
addEventListener("pageshow", refresh);
