// A run's page: what it has drawn so far, and then its events as they come.

import { showProblem } from "./actions.js";
import { aborted, call } from "./api.js";
import { Curves, runLabel } from "./curves.js";
import { element, find } from "./dom.js";
import { Previews } from "./previews.js";
import { follow, refresh, showStage, stateStages } from "./tasks.js";
import { duration, points, significant } from "./units.js";

/** @typedef {import("./curves.js").Track} Track */

const id = String(find("#run", HTMLElement).dataset.id);
const form = find("#view", HTMLFormElement);
const unzoom = find("#unzoom", HTMLButtonElement);
const curves = new Curves(find("#curves", HTMLElement), (zoomed) => (unzoom.hidden = !zoomed));
const previews = new Previews(find("#previews", HTMLFormElement));

/** @type {Map<string, {leave: AbortController, track?: Track}>} this run, and then those that it is compared with */
const runs = new Map();

let drawing = 0;

function draw() {
  cancelAnimationFrame(drawing);
  drawing = requestAnimationFrame(() => {
    if (!runs.get(id)?.track) return;
    const tracks = [...runs.values()].flatMap(({ track }) => track ?? []);
    const view = new FormData(form);
    curves.draw(tracks, { smoothing: Number(view.get("smoothing")), log: view.has("log"), axis: view.get("axis") === "step" ? "step" : "seconds" });
    const legend = find("#run-legend", HTMLElement);
    legend.replaceChildren(...tracks.map(runLabel));
    legend.hidden = tracks.length < 2;
    showFigures(tracks[0]);
  });
}

/** @param {Track} track */
function showFigures(track) {
  const [progress, validation] = [track.progress.at(-1), track.validation.at(-1)];
  /** @type {[string, number | undefined, (value: number) => string][]} */
  const figures = [
    ["Loss", progress?.loss, significant],
    ["mIoU", validation?.miou, points],
    ["AP", validation?.map, points],
    ["AP50", validation?.map50, points],
    ["Images per second", progress?.imagesPerSecond, (value) => value.toFixed(1)],
    ["Training time", progress?.seconds, duration],
  ];
  find("#figures", HTMLElement).replaceChildren(
    ...figures.map(([name, value, format]) => element("div", {}, element("dt", {}, name), element("dd", {}, value == null ? "–" : format(value)))),
  );
}

/**
 * Shows what an event says about the page's own run.
 * @param {Track} track
 * @param {any} event
 */
async function showOwn(track, event) {
  const steps = { completed: track.progress.at(-1)?.step, total: track.run.spec.steps };
  if (event.type === "stage") return showStage(event);
  if (event.type === "state") showStage({ stage: stateStages[event.state], ...steps }, 0);
  else showStage({ stage: "Training", ...steps }, track.progress.at(-1)?.secondsLeft);
  if (event.type === "progress" && track.run.summary.best) return;
  // The buttons depend on the state and on the checkpoints. Without validation photos, no event tells of those.
  if (event.type === "progress" && event.step % 200 !== 0) return;
  refresh();
  track.run = await call("GET", `/api/v1/runs/${id}`).catch(() => track.run);
  previews.update(track);
}

/**
 * Loads a run's curves, and adds to them until it ends or is no longer wanted.
 * @param {string} run
 */
async function watch(run) {
  /** @type {{leave: AbortController, track?: Track}} */
  const entry = { leave: new AbortController() };
  runs.set(run, entry);
  const { signal } = entry.leave;
  try {
    /** @type {Track} */
    const track = (entry.track = await call("GET", `/api/v1/runs/${run}/curves`, undefined, signal));
    const { seq } = track.run;
    if (run === id) previews.update(track);
    draw();
    /** @param {any} event */
    const onEvent = (event) => {
      if (event.seq > seq && (event.type === "progress" || event.type === "validation")) {
        track[/** @type {"progress" | "validation"} */ (event.type)].push(event);
        draw();
      }
      if (run === id) showOwn(track, event);
    };
    await follow(`/api/v1/runs/${run}`, seq - 1, onEvent, signal); // the latest event says where it stands
  } catch (error) {
    if (!aborted(error)) showProblem(error);
  }
}

/** Watches the runs that are ticked, and keeps the view in the address, so that it can be reloaded and shared. */
function applyView() {
  const view = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  const wanted = [id, ...view.getAll("with")];
  for (const [run, { leave }] of runs) {
    if (wanted.includes(run)) continue;
    leave.abort();
    runs.delete(run);
  }
  for (const run of wanted) if (!runs.has(run)) watch(run);
  draw();
  return view;
}

const saved = new URLSearchParams(location.search);
for (const input of saved.size ? form.querySelectorAll("input") : []) {
  if (input.type === "range") input.value = saved.get(input.name) ?? input.value;
  else if (input.type === "checkbox" || saved.has(input.name)) input.checked = saved.getAll(input.name).includes(input.value);
}
form.addEventListener("input", draw);
form.addEventListener("change", () => history.replaceState(null, "", `?${applyView()}`));
unzoom.addEventListener("click", () => curves.zoom(null));
applyView();
