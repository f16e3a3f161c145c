// The comparison's page.

import { call, upload } from "./api.js";
import { load, panes, settings, startComparison } from "./comparison.js";
import { explain, find } from "./dom.js";
import { photo } from "./photo.js";
import { PRACTICAL, QP_STEPS } from "./tour-steps.js";
import { Tour } from "./tour.js";
import { watchTruth } from "./truth.js";

const notice = find("#comparison-error", HTMLElement);

/** @param {unknown} error or nothing, to clear the last */
function complain(error = "") {
  notice.textContent = explain(error);
  if (error) notice.scrollIntoView({ block: "nearest" });
}

/** Segments the tour's own street, and goes on there. */
async function goToTheCut() {
  const form = new FormData();
  form.append("photo", await (await fetch("/quiet.png")).blob(), "A quiet street.png");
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
