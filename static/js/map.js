// A batch's photos on a map. The table lists those in view, and the table's filter holds here too.

import { control, latLngBounds, map as createMap, point, popup, tileLayer } from "../lib/leaflet/leaflet-src.esm.js";
import { showProblem } from "./actions.js";
import { call } from "./api.js";
import { changes, choose, chosen, chosenFigure, queryOf } from "./batch-filter.js";
import { choice, element, find, pageData } from "./dom.js";
import { Bins, onRange, showHistogram } from "./histogram.js";
import { Marks, projected } from "./marks.js";
import { count } from "./units.js";

/** @typedef {import("./marks.js").Mark} Mark */
/** @typedef {{numbers: number[], longitudes: number[], latitudes: number[], values: (number | null)[]}} Columns */

/** @type {{api: string, baseMap: {tiles: string, credit: string}}} */
const { api, baseMap } = pageData("map-setup");
const section = find("#survey", HTMLElement);
const canvas = find("#map", HTMLElement);
const shape = choice(section, "shape");
const width = find("#width", HTMLSelectElement);

section.hidden = false;
const map = createMap(canvas, { maxZoom: 20, trackResize: false, fadeAnimation: false, worldCopyJump: true });
const layer = new Marks({ zIndex: 2, maxZoom: 20, updateWhenZooming: false }).addTo(map);
map.attributionControl.setPrefix("Leaflet");
control.scale({ imperial: false }).addTo(map);

/** @type {Mark[]} the photos that have the name that is asked for */
let photos = [];
let bins = new Bins([], false);
/** The queries that the photos and the layer answer. */
const loaded = { photos: "", layer: "" };
const layerQuery = () => String(queryOf("name", "min", "max", "width"));
let isOwnMove = false;

/** @param {() => void} move one that no person has made, and that filters nothing */
function quietly(move) {
  isOwnMove = true;
  move();
  isOwnMove = false;
}

/** @param {{x: number, y: number}} mark */
const placeOf = ({ x, y }) => map.unproject(point(x, y), 0);

/** Shows the box that is chosen, or else all photos. */
function frame() {
  const [west, south, east, north] = chosen("box").split(",").map(Number);
  const all = photos.length > 0 ? latLngBounds(photos.map(placeOf)) : latLngBounds([-60, -180], [70, 180]);
  const box = chosen("box") ? latLngBounds([south, west], [north, east < west ? east + 360 : east]).pad(-0.02) : all.pad(0.05);
  quietly(() => map.fitBounds(box, { animate: false, maxZoom: chosen("box") ? 20 : 18 }));
}

/** @param {Columns} columns */
function takePhotos({ numbers, longitudes, latitudes, values }) {
  photos = numbers.map((number, i) => {
    const { x, y } = projected(longitudes[i], latitudes[i]);
    return { x, y, value: values[i], number };
  });
  bins = new Bins(values, chosenFigure().isCount);
  [loaded.photos, loaded.layer] = [String(queryOf("name")), ""];
}

/** Returns a width of hexagon that is 20 pixels or a little more as the map stands. */
function fittingWidth() {
  const metres = map.distance(map.containerPointToLatLng([0, 0]), map.containerPointToLatLng([20, 0]));
  return [...width.options].find((option) => Number(option.value) >= metres)?.value ?? width.options[width.length - 1].value;
}

/** @param {URLSearchParams} query gives the hexagons as marks, and their radius */
async function loadHexagons(query) {
  /** @type {{features: {geometry: {coordinates: [number, number][][]}, properties: Record<string, any>}[]}} */
  const { features } = await call("GET", `${api}/hexagons.geojson?${query}&only-figure=true`);
  let reach = 0;
  const marks = features.map(({ geometry, properties }) => {
    const [north, south] = [1, 4].map((corner) => projected(...geometry.coordinates[0][corner]));
    reach = (south.y - north.y) / 2;
    return { x: north.x, y: north.y + reach, value: properties[String(query.get("figure"))], photos: properties.photos };
  });
  return { marks, reach };
}

let updates = 0;

/** Fetches what the choices need, and draws it. */
async function update() {
  const mine = ++updates;
  if (loaded.photos !== String(queryOf("name"))) {
    const columns = await call("GET", `${api}/map?${queryOf("name")}`);
    if (mine !== updates) return;
    takePhotos(columns);
  }
  const hexagons = queryOf("name", "min", "max");
  shape.value = chosen("width") ? "hexagons" : "points";
  width.value = chosen("width");
  hexagons.set("width", chosen("width"));
  find("#hexagon-choices", HTMLElement).hidden = !chosen("width");
  find("#hexagons", HTMLAnchorElement).href = `${api}/hexagons.geojson?${hexagons}`;
  const wanted = layerQuery();
  if (loaded.layer === wanted) return;

  const [min, max] = [Number(chosen("min") || -Infinity), Number(chosen("max") || Infinity)];
  const within = chosen("min") || chosen("max") ? photos.filter(({ value }) => value !== null && value >= min && value <= max) : photos;
  if (chosen("width")) find("#mapped", HTMLElement).textContent = "Working out the means…";
  loaded.layer = "";
  const { marks, reach } = chosen("width") ? await loadHexagons(hexagons) : { marks: within, reach: 0 };
  if (mine !== updates) return;
  loaded.layer = wanted;
  layer.show(marks, reach, (value) => bins.colourOf(value));
  showHistogram(bins, chosenFigure().show, min, max);
  const without = within.filter(({ value }) => value === null).length;
  find("#legend-title", HTMLElement).textContent = chosenFigure().title;
  find("#mapped", HTMLElement).textContent =
    `${count(within.length)} on the map` + (reach ? `, in ${count(marks.length)} ${marks.length === 1 ? "hexagon" : "hexagons"}` : "") + (without ? `; ${count(without)} grey, without a value` : "");
}

/** @param {Mark} mark gives what its popup shows */
async function describe(mark) {
  const { title, show } = chosenFigure();
  const value = mark.value === null ? "none" : show(mark.value);
  if (!mark.number) {
    const closer = element("button", { type: "button", id: "closer" }, "Show the photos");
    closer.addEventListener("click", () => {
      map.closePopup().fitBounds(latLngBounds([-1, 1].map((side) => placeOf({ x: mark.x + side * layer.reach, y: mark.y + side * layer.reach }))));
      choose({ width: "" });
    });
    return element("div", { className: "stack tight" }, element("strong", {}, `${title}: ${value}`), `The mean of ${count(mark.photos ?? 0)} ${mark.photos === 1 ? "photo" : "photos"}`, closer);
  }
  const [row] = (await call("GET", `${api}/photos?offset=${mark.number - 1}&limit=1`)).photos;
  const overlay = element("img", { src: `${api}/photos/${mark.number}/thumbnail.jpg?revision=${row.revision}`, alt: "" });
  const open = element("button", { className: "on-map", title: "Look at it, and correct it" }, overlay, row.name);
  Object.assign(open.dataset, { call: `POST ${api}/photos/${mark.number}/open`, then: "/photos/{id}" });
  return element("div", { className: "stack tight" }, open, element("span", {}, `${title}: ${value}`), element("span", { className: "muted" }, row.time ?? ""));
}

map.on("click", ({ latlng }) => {
  const mark = layer.at(latlng.wrap(), map.getZoom());
  if (mark) describe(mark).then((content) => popup({ minWidth: 220, maxWidth: 220 }).setLatLng(placeOf(mark)).setContent(content).openOn(map), showProblem);
});

map.on("moveend", () => {
  if (isOwnMove) return;
  const view = map.getBounds();
  const [west, east] = view.getEast() - view.getWest() >= 360 ? [-180, 180] : [view.getSouthWest().wrap().lng, view.getNorthEast().wrap().lng];
  choose({ box: [west, view.getSouth(), east, view.getNorth()].map((degrees) => degrees.toFixed(6)).join() });
});

let lastChosen = layerQuery();
changes.addEventListener("change", () => {
  if (lastChosen !== layerQuery()) map.closePopup(); // its mark or its figure may be gone
  lastChosen = layerQuery();
  update().catch(showProblem);
});
find("#show-all", HTMLElement).addEventListener("click", () => update().then(frame, showProblem));
onRange((min, max) => choose({ figure: chosenFigure().column, min: String(min), max: max < Infinity ? String(max) : "" }));
for (const control of [...shape.radios, width]) {
  control.addEventListener("change", () => choose({ width: shape.value === "hexagons" ? width.value || fittingWidth() : "" }));
}
new ResizeObserver(() => quietly(() => map.invalidateSize())).observe(canvas);

if (baseMap.tiles) {
  // Leaflet takes the credit as markup. OpenStreetMap serves only those who say which site they come from.
  const attribution = new XMLSerializer().serializeToString(new Text(baseMap.credit));
  const tiles = tileLayer(baseMap.tiles, { attribution, zIndex: 1, maxZoom: 20, maxNativeZoom: 19, referrerPolicy: "origin" });
  const toggle = find("#base-map", HTMLInputElement);
  const key = `base map ${api} ${baseMap.tiles}`;
  const follow = () => {
    sessionStorage.setItem(key, String(toggle.checked));
    if (toggle.checked) tiles.addTo(map);
    else tiles.remove();
  };
  toggle.checked = sessionStorage.getItem(key) === "true";
  toggle.addEventListener("change", follow);
  follow();
}

/**
 * Shows the photos that have a place by now.
 * @param {Columns} columns
 */
export async function showPhotos(columns) {
  takePhotos(columns);
  if (!chosen("box") || updates === 0) frame();
  await update();
}
