// A batch's table and map, which fill as its photos are done.

import { showProblem } from "./actions.js";
import { call } from "./api.js";
import { chosen, queryOf } from "./batch-filter.js";
import { find, pageData } from "./dom.js";
import { refresh } from "./tasks.js";

const isBusy = () => document.querySelector("table[data-busy]") !== null;
const hasMap = () => !find("#survey", HTMLElement).hidden;

setInterval(() => !document.hidden && isBusy() && refresh(), 1500);

// Sorting and paging leave the map as it is.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("#controls a, #table a");
  if (!(link instanceof HTMLAnchorElement) || !hasMap() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.replaceState(null, "", link.href);
  refresh();
});

/** Leaflet is loaded only for a batch that has places. */
async function loadMap() {
  const [address, query] = [`${pageData("map-setup").api}/map`, String(queryOf("name"))];
  const columns = await call("GET", `${address}?${query}`);
  if (!hasMap() && columns.numbers.length === 0 && (!chosen("name") || (await call("GET", address)).numbers.length === 0)) return;
  const { showPhotos } = await import("./map.js");
  await (query === String(queryOf("name")) ? showPhotos(columns) : loadMap());
}

/** A large batch's map is brought up to date less often, so that it takes a twentieth of the time. */
async function followMap() {
  const start = performance.now();
  if (!document.hidden || !isBusy()) await loadMap().catch((error) => isBusy() || showProblem(error)); // tasks.js reports an outage
  if (isBusy()) setTimeout(followMap, Math.max(3000, 20 * (performance.now() - start)));
}

followMap();
