// Keeps the pages of long work up to date: a list while a task in it is busy, and a task's own page.

import { showProblem } from "./actions.js";
import { ApiError, stream } from "./api.js";
import { find } from "./dom.js";
import { bytes, count, duration } from "./units.js";

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let refreshes = 0;

/** @param {Element} control gives what tells it from the others, before and after a refresh */
const identity = (control) => ["id", "href", "name", "value", "data-call"].map((name) => control.getAttribute(name)).join();

/**
 * Replaces an element, and keeps the choices and the focus that a person has in it.
 * @param {Element} old
 * @param {Element} fresh
 */
function replace(old, fresh) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  const chosen = [...old.querySelectorAll("input")].filter((input) => input.checked && (!input.defaultChecked || input.closest("dialog[open]"))).map(identity);
  old.replaceWith(fresh);
  for (const control of fresh.querySelectorAll("a, button, input, summary")) {
    if (control instanceof HTMLInputElement && chosen.includes(identity(control))) control.checked = true;
    if (control instanceof HTMLElement && focused && identity(control) === identity(focused)) control.focus({ preventScroll: true });
  }
}

/** Replaces the elements that have data-live by what the server makes of them now. */
export async function refresh() {
  const mine = ++refreshes;
  const html = await fetch(location.href).then((answer) => answer.text()).catch(() => ""); // follow reports an outage
  if (mine !== refreshes) return;
  for (const fresh of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    if (old && !old.isEqualNode(fresh)) replace(old, fresh);
  }
}

/**
 * Gives each of a task's events after a number exactly once, however often the connection drops, and
 * returns when the task has ended.
 * @param {string} task its address in the API
 * @param {number} after
 * @param {(event: any) => void} onEvent
 * @param {AbortSignal} [signal]
 */
export async function follow(task, after, onEvent, signal) {
  for (let done = false, lost = false; !done; ) {
    /** @param {any} event */
    const onMessage = (event) => {
      if (lost) showProblem("");
      [done, lost, after] = [event.done, false, event.seq];
      if (!done) onEvent(event);
    };
    try {
      await stream(`${task}/events?after=${after}`, { onMessage, signal });
    } catch (error) {
      if (!(error instanceof ApiError) || (error.status > 0 && error.status < 500)) throw error;
      if (!lost) showProblem("The connection to the server is lost. This page catches up when it is back.");
      lost = true;
      await sleep(1000);
      // A task that is paused sends nothing to show that the server is back.
      if (await fetch(task).then((answer) => answer.ok, () => false)) showProblem("");
    }
  }
}

/** @typedef {{stage: string, completed?: number, total?: number, bytes?: boolean}} Stage */

/** The stage that is shown, as it was when it was first seen. */
let begun = { stage: "", completed: 0, time: 0 };

/**
 * Shows how far a task is.
 * @param {Stage} stage
 * @param {number} [secondsLeft] estimated from the pace so far, if it is not given; 0 for none
 */
export function showStage({ stage, completed = 0, total = 0, bytes: inBytes }, secondsLeft) {
  const box = find("#stage", HTMLElement);
  const time = performance.now() / 1000;
  if (stage !== begun.stage) begun = { stage, completed, time };
  secondsLeft ??= time - begun.time > 2 ? ((total - completed) * (time - begun.time)) / (completed - begun.completed) : 0;
  const unit = inBytes ? bytes : count;
  const amount = total > 0 ? `${unit(completed)} of ${unit(total)}` : completed ? unit(completed) : "";
  find("strong", HTMLElement, box).textContent = stage;
  find("span", HTMLElement, box).textContent = amount + (secondsLeft >= 1 && secondsLeft < Infinity ? ` · ${duration(secondsLeft)} left` : "");
  const bar = find("progress", HTMLProgressElement, box);
  if (total > 0) bar.value = completed / total;
  else bar.removeAttribute("value");
}

/** @type {Record<string, string>} what to call the stage of a task that has just entered a state */
export const stateStages = {
  queued: "Waiting for its turn", running: "Starting", pausing: "Pausing", paused: "Paused",
  stopping: "Stopping", stopped: "Stopped", failed: "Failed", done: "Finished",
};

const status = document.querySelector("[data-task]");
if (status instanceof HTMLElement) {
  showStage({ stage: "Working" });
  // The latest event is sent again, since it says where the task stands.
  follow(String(status.dataset.task), Number(status.dataset.seq) - 1, (event) => {
    if (event.type === "stage") showStage(event);
    if (event.type !== "state") return;
    showStage({ stage: stateStages[event.state] });
    refresh();
  }).then(() => location.reload(), showProblem);
}

setInterval(() => !document.hidden && document.querySelector("table [data-busy]") && refresh(), 2000);
