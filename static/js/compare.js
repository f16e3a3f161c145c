// The comparison at the width of the window.

import { call } from "./api.js";
import { startComparison } from "./comparison.js";
import { explain, find } from "./dom.js";
import { photo } from "./photo.js";

startComparison((settings) =>
  call("POST", `${photo.api}/edits`, { action: "solve", settings }).then(
    () => find("#back", HTMLElement).click(),
    (error) => (find("#comparison-error", HTMLElement).textContent = explain(error)),
  ),
);
