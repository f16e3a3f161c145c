// Shows an upload's progress in place of the form that began it.

import { aborted } from "./api.js";
import { find, showError } from "./dom.js";

/** @typedef {{signal: AbortSignal, onProgress: (sent: number, total: number) => void}} Watch */

let sending = new AbortController();

/** @param {boolean} is */
function setBusy(is) {
  [find("#idle", HTMLElement).hidden, find("#busy", HTMLElement).hidden] = [is, !is];
}

/**
 * @param {string} stage
 * @param {number} [done] bytes
 * @param {number} [total]
 */
export function showProgress(stage, done = 0, total = 0) {
  const [bar, title] = [find("#progress", HTMLProgressElement), find("#stage", HTMLElement)];
  if (title.textContent !== stage) title.textContent = stage;
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute("value");
  find("#amount", HTMLElement).textContent = total > 0 ? `${(done / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB` : "";
}

/**
 * Runs an upload in place of any other, and opens the page that it returns.
 * @param {string} working what the server does once it has the files
 * @param {(watch: Watch) => Promise<string>} work
 */
export async function send(working, work) {
  sending.abort();
  const mine = (sending = new AbortController());
  showError("#error");
  setBusy(true);
  showProgress("Uploading…");
  try {
    const onProgress = (sent = 0, total = 0) => (sent < total ? showProgress("Uploading…", sent, total) : showProgress(working));
    location.assign(await work({ signal: mine.signal, onProgress }));
  } catch (error) {
    if (mine !== sending) return;
    setBusy(false);
    if (!aborted(error)) showError("#error", error);
  }
}

document.querySelector("#cancel")?.addEventListener("click", () => sending.abort());
