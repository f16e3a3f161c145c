// The pages that take photos to label: the list of data sets, and a set that is labelled here.

import { filesOfDrop, onPick, uploadPhotos, zipName } from "./batch-upload.js";
import { send } from "./sending.js";
import "./tasks.js";

const zone = document.querySelector("[data-photos]");
if (zone instanceof HTMLElement) {
  /** @param {import("./batch-upload.js").Picked[] | Promise<import("./batch-upload.js").Picked[]>} picking */
  const take = (picking) => send("Adding the photos…", async (watch) => `/datasets/${await uploadPhotos(String(zone.dataset.photos), await picking, {}, watch)}`);
  const importer = document.querySelector("[data-upload]");
  onPick(zone, take, importer ? zone : undefined);
  if (importer) {
    // Beside the zone for labelled sets, which takes what is dropped anywhere else, if it is a zip.
    zone.addEventListener("drop", (event) => event.stopPropagation());
    zone.addEventListener("dragover", (event) => event.stopPropagation());
    document.addEventListener("drop", (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!event.dataTransfer || files.every(({ name }) => zipName.test(name)) || (event.target instanceof Node && zone.contains(event.target))) return;
      event.preventDefault();
      event.stopPropagation();
      importer.classList.remove("over");
      take(filesOfDrop(event.dataTransfer));
    }, { capture: true });
  }
}
