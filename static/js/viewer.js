// The picture of the result, and the tools that work on it.

import { prepare } from "./anything.js";
import { aborted } from "./api.js";
import { drawPrompt, finish, point } from "./clicker.js";
import { choice, find } from "./dom.js";
import { Layer } from "./layer.js";
import { decodeFrame, fetchView, photo, whole } from "./photo.js";
import { cover, Stage } from "./stage.js";
import { heat, Tint } from "./tint.js";
import { announce, bench, complain, correct, hover, isShown, on, select } from "./workbench.js";

/**
 * @typedef {import("./photo.js").Point} Point
 * @typedef {{points: Point[], radius: number, colour: string}} Stroke
 */

const MAX_POINTS = 2000;
const ASK_SIMILARITY = "Click a car or a person to see its similarity to every other pixel.";

const root = find("#viewer", HTMLElement);
export const tool = choice(root, "tool");
export const colouring = choice(root, "colour");
export const [opacity, outlined, radius, spread] = ["#opacity", "#outlines", "#radius", "#spread"].map((id) => find(id, HTMLInputElement));
export const brushClass = find("#brush-class", HTMLSelectElement);
const similarHint = find("#similar", HTMLElement);

/** @type {{base?: Layer, detail?: Layer | null, embedding?: ImageBitmap, similarity?: {tint: Tint, point: Point}, pointer?: Point | null}} */
const shown = {};
/** @type {Set<Stroke>} those that the server has yet to answer */
const pending = new Set();
let bare = false;

const draws = () => ["click", "brush", "eraser"].includes(tool.value);

export const stage = new Stage(find("#picture", HTMLCanvasElement), {
  draw,
  hover(point) {
    shown.pointer = point;
    const under = point && lookAt(point);
    if (tool.value === "click" ? stage.line.length > 1 : draws()) stage.redraw();
    hover((tool.value === "select" && under?.instance?.id) || 0);
    if (!under || stage.line.length > 0 || (photo.labelling && draws())) return "";
    return under.instance ? `${under.name} ${under.instance.id} · score ${under.instance.score.toFixed(2)}` : under.name;
  },
  tap: (point, adding) => (tool.value === "select" ? select(lookAt(point)?.instance?.id ?? 0, adding) : showSimilarity(point).catch(complain)),
  paints: () => draws(),
  async stroke(points) {
    if (tool.value !== "eraser" && !brushClass.value) return complain("First add a class, such as dog.");
    if (tool.value !== "eraser" && bench.hiddenClasses.delete(brushClass.value)) announce("look");
    if (tool.value === "click") return point(points, brushClass.value, stage);
    const stroke = brush(points.filter((_, i) => i % Math.ceil(points.length / MAX_POINTS) === 0));
    pending.add(stroke);
    stage.redraw();
    const line = { points: stroke.points.map(({ x, y }) => [x, y]), radius: stroke.radius };
    await (tool.value === "eraser" ? correct("erase", line) : correct("brush", { ...line, class: brushClass.value, exact: !spread.checked }));
    pending.delete(stroke);
    stage.redraw();
  },
  moved: wantDetail,
});

/** @param {Point} point */
function lookAt(point) {
  const under = shown.detail?.at(point) ?? shown.base?.at(point);
  const instance = under && bench.result?.instances.find(({ id }) => id === under.id);
  return under && { name: photo.classes[under.label].name, instance: instance && isShown(instance) ? instance : null };
}

/** @type {(points: Point[]) => Stroke} */
function brush(points) {
  const colour = tool.value === "brush" && photo.classes.find(({ name }) => name === brushClass.value)?.color;
  return { points, radius: radius.valueAsNumber / stage.scale, colour: colour ? `rgb(${colour})` : "#888" };
}

/** @param {CanvasRenderingContext2D} context */
function draw(context) {
  const { scale } = stage;
  const embedding = colouring.value === "embedding" && shown.embedding;
  const look = { opacity: bare || embedding || shown.similarity ? 0 : opacity.valueAsNumber, outlined: outlined.checked && !bare, scale };
  shown.base?.draw(context, look);
  shown.detail?.draw(context, look);
  /** @type {(points: Point[], radius: number, colour: string) => void} */
  const trace = (points, radius, colour) => {
    Object.assign(context, { lineCap: "round", lineJoin: "round", lineWidth: 2 * radius, strokeStyle: colour });
    context.beginPath();
    context.moveTo(points[0].x - 1e-3 * radius, points[0].y);
    for (const { x, y } of points) context.lineTo(x, y);
    context.stroke();
  };
  if (shown.similarity && !bare) {
    cover(context, shown.similarity.tint.canvas);
    trace([shown.similarity.point], 6 / scale, "#fff");
    trace([shown.similarity.point], 4 / scale, "#000");
  } else if (embedding && !bare) {
    context.fillStyle = "#000a";
    context.fillRect(0, 0, photo.width, photo.height);
    cover(context, embedding, 0.9);
  }
  if (tool.value === "click") drawPrompt(context, stage);
  const drawing = draws() && tool.value !== "click" && (stage.line.length > 0 ? stage.line : shown.pointer && [shown.pointer]);
  for (const { points, radius, colour } of [...pending, ...(drawing ? [brush(drawing)] : [])]) {
    trace(points, radius + 1 / scale, "#fff");
    trace(points, radius, colour);
  }
}

/** @param {Point} point */
async function showSimilarity(point) {
  if (!lookAt(point)) return;
  const response = await fetchView(`similarity?x=${Math.floor(point.x)}&y=${Math.floor(point.y)}`);
  const frame = decodeFrame(await response.arrayBuffer());
  const found = frame.planes[0].some(Boolean);
  shown.similarity = found && tool.value === "similarity" ? { tint: new Tint(), point } : undefined;
  shown.similarity?.tint.lookUp(frame, frame.planes[0], heat);
  similarHint.textContent = found ? "Bright is similar, from 0 to 1." : `That pixel is no object. ${ASK_SIMILARITY}`;
  stage.redraw();
}

async function showEmbedding() {
  if (colouring.value !== "embedding") return;
  shown.embedding = await createImageBitmap(await (await fetchView("embedding.png")).blob());
  stage.redraw();
}

let fetching = new AbortController();

/** Fetches a large photo's own pixels and masks, once the camera rests. */
function wantDetail() {
  fetching.abort();
  const { signal } = (fetching = new AbortController());
  setTimeout(async () => {
    try {
      signal.throwIfAborted();
      const detail = await Layer.detail(stage, signal);
      shown.detail = detail?.revision === bench.result?.revision ? detail : null;
      root.classList.toggle("detailed", shown.detail != null);
      stage.redraw();
    } catch (error) {
      if (!aborted(error)) complain(error);
    }
  }, 150);
}

export function toggleMasks() {
  bare = !bare;
  stage.redraw();
}

/** @param {string} name of one that the page has, or else nothing changes */
export function useTool(name) {
  tool.value = name;
  showTool();
  stage.redraw();
}

function showTool() {
  for (const part of root.querySelectorAll("[data-tool]")) part.toggleAttribute("hidden", !part.matches(`[data-tool~=${tool.value}]`));
  root.dataset.using = tool.value;
  shown.similarity = undefined;
  similarHint.textContent = ASK_SIMILARITY;
  if (tool.value === "click") prepare().catch(complain);
  else finish();
}

if (!photo.labelling) showTool(); // label.js first recalls the tool
root.addEventListener("input", ({ target }) => {
  if (tool.radios.some((radio) => radio === target)) showTool();
  if (colouring.radios.some((radio) => radio === target)) {
    bench.byClass = colouring.value === "class";
    announce("look");
    showEmbedding().catch(complain);
  }
  stage.redraw();
});
for (const [id, key] of [["#zoom-in", "+"], ["#zoom-out", "-"], ["#fit", "0"]]) find(id, HTMLElement).addEventListener("click", () => stage.zoomBy(key));

on(["saving"], () => (root.ariaBusy = bench.unsaved > 0 ? "true" : null));
on(["result"], () => {
  if (bench.result) [shown.base, shown.detail] = [new Layer(bench.result.masks, whole, shown.base), null];
  wantDetail();
  showEmbedding().catch(complain);
});
on(["look"], () => [shown.base, shown.detail].forEach((layer) => layer?.paint()));
on(["result", "look", "focus"], () => stage.redraw());
