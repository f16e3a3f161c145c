// The result page.

import { offerDataset } from "./add-to-dataset.js";
import { prepare } from "./anything.js";
import { call } from "./api.js";
import { find } from "./dom.js";
import "./fisheye.js";
import "./keys.js";
import "./legend.js";
import { photo } from "./photo.js";
import { cutBeside } from "./spectrum.js";
import { CUT_STEPS } from "./tour-steps.js";
import { Tour } from "./tour.js";
import { colouring } from "./viewer.js";
import { apply, bench, complain, inTurn, on, reload, settled } from "./workbench.js";

on(["result"], () => {
  const settings = new URLSearchParams(bench.result?.settings);
  const solver = settings.get("solver") ?? "nonconvex";
  const textContent = solver === "none" ? "No CRF" : `Solved by ${solver}`;
  Object.assign(find("#source", HTMLElement), { hidden: settings.size === 0, title: [...settings].map((pair) => pair.join(" ")).join("\n"), textContent });
  find("#precise", HTMLButtonElement).disabled = bench.result?.undo === "precise" || !bench.result?.instances.length;
});

find("#precise", HTMLElement).addEventListener("click", () => inTurn(() => bench.result?.undo === "precise" || prepare().then(() => apply("precise"))));
find("#add", HTMLElement).addEventListener("click", () => settled().then(() => offerDataset([photo.id])));
find("#forget", HTMLElement).addEventListener("click", () => {
  if (confirm(`Delete ${photo.name} with its result and corrections?`)) call("DELETE", photo.api).then(() => location.assign("/photos"), complain);
});

await reload();
if (location.search === "?tour") {
  const steps = CUT_STEPS.map(({ text, colour, k }) => ({
    text,
    show() {
      colouring.radios.find(({ value }) => value === colour)?.click();
      cutBeside(k);
    },
  }));
  new Tour(steps).begin();
}
