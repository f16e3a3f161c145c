// The comparison's page.

import { call, get, upload } from "./api.js";
import { load, panes, settings, startComparison } from "./comparison.js";
import { find, showError } from "./dom.js";
import { photo } from "./photo.js";
import { PRACTICAL, QP_STEPS } from "./tour-steps.js";
import { Tour } from "./tour.js";
import { watchTruth } from "./truth.js";

/** @param {unknown} [error] */
const complain = (error) => showError("#comparison-error", error);

/** Segments the tour's own street, and goes on there. */
async function goToTheCut() {
  const form = new FormData();
  form.append("photo", await (await get("/quiet.png")).blob(), "A quiet street.png");
  location.assign(`${(await upload("/api/v1/segment", form)).links.page}?tour`);
}

const tour = new Tour(QP_STEPS.map(({ text, query }) => ({ text, show: () => load(new URLSearchParams(`unaries=weakened&${query}`)) })), {
  label: "On to the normalized cut",
  go: () => goToTheCut().catch(complain),
});
find("#begin-tour", HTMLElement).addEventListener("click", () => tour.begin());
find("#practical", HTMLElement).addEventListener("click", () => load(new URLSearchParams({ unaries: settings().get("unaries") ?? "", ...Object.fromEntries(new URLSearchParams(PRACTICAL)) })));
find("#defaults", HTMLElement).addEventListener("click", () => load(new URLSearchParams()));
watchTruth(panes[1], complain);
startComparison((options) => call("POST", `${photo.api}/edits`, { action: "solve", settings: options }).then(() => find("#back", HTMLElement).click(), complain));
