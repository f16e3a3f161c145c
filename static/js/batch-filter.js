// What a batch's table and map show. It lives in the page's address, so links and reloads keep it.

import { find } from "./dom.js";
import { refresh } from "./tasks.js";

const form = find("#filter", HTMLFormElement);
const name = find("#filter-name", HTMLInputElement);
const figure = find("#figure", HTMLSelectElement);
const bounds = { min: find("#min", HTMLInputElement), max: find("#max", HTMLInputElement) };

/** Fires "change" after each. */
export const changes = new EventTarget();

/** @param {string} option */
export const chosen = (option) => new URLSearchParams(location.search).get(option) ?? "";

/** Returns the column that is coloured and filtered by, and how its values are shown. */
export function chosenFigure() {
  const column = figure.value;
  const isShare = column.startsWith("share_");
  const scale = isShare ? 100 : 1;
  const digits = new Intl.NumberFormat("en", { maximumFractionDigits: isShare ? 1 : 2 }).format;
  /** @param {number} value */
  const show = (value) => digits(value * scale) + (isShare ? "%" : "");
  return { column, scale, show, title: figure.selectedOptions[0].text, isCount: column.startsWith("count_") };
}

/**
 * Returns some of the options as a query for the API.
 * @param {...string} options
 */
export const queryOf = (...options) => new URLSearchParams([["figure", figure.value], ...options.filter(chosen).map((option) => [option, chosen(option)])]);

function showChoices() {
  const { scale } = chosenFigure();
  for (const [option, input] of Object.entries(bounds)) input.value = chosen(option) && String(Number((Number(chosen(option)) * scale).toPrecision(10)));
  name.value = chosen("name");
  find("#unit", HTMLElement).textContent = scale === 100 ? "%" : "";
  find("#show-all", HTMLElement).hidden = !["name", "min", "max", "box"].some(chosen);
}

/**
 * Changes options, of which an empty one is left out, and brings the table's first page up to date.
 * @param {Record<string, string>} options
 */
export function choose(options) {
  const query = new URLSearchParams(location.search);
  for (const [option, value] of Object.entries({ offset: "", ...options })) {
    if (value) query.set(option, value);
    else query.delete(option);
  }
  history.replaceState(null, "", `?${query}`);
  showChoices();
  changes.dispatchEvent(new Event("change"));
  refresh();
}

form.addEventListener("submit", (event) => event.preventDefault());
figure.addEventListener("change", () => choose({ figure: figure.value, min: "", max: "" }));
let typing = 0;
name.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => choose({ name: name.value }), 250);
});
for (const [option, input] of Object.entries(bounds)) {
  input.addEventListener("change", () => choose({ figure: figure.value, [option]: input.value && String(Number((input.valueAsNumber / chosenFigure().scale).toPrecision(10))) }));
}
find("#show-all", HTMLElement).addEventListener("click", () => choose({ name: "", min: "", max: "", box: "" }));
showChoices();
