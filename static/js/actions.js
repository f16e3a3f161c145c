// What the studio's buttons, forms and drop zones do is written in their attributes:
//
//   data-call="POST /address"  makes the call, with a form's fields as its JSON body
//   data-upload="/address"     posts the file that is picked or dropped
//   data-then="/page/{id}"     goes there with the answer's id; without it the page is loaded again
//   data-confirm="Question?"   asks first
//   data-dialog="id"           opens a dialog, and data-close closes the one around it

import { call, upload } from "./api.js";
import { element, find, onDrop, showError } from "./dom.js";
import { bytes } from "./units.js";

/**
 * Says why something failed, or clears what was said.
 * @param {unknown} error
 */
export const showProblem = (error) => showError("#problem", error);

/**
 * Leaves out empty fields, so that they take their defaults. Check boxes with data-list make a list.
 * @param {HTMLFormElement} form
 */
function fields(form) {
  /** @type {Record<string, any>} */
  const body = {};
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    const { name, type, value, checked } = control;
    if ("list" in control.dataset) body[name] = [...(body[name] ?? []), ...(checked ? [value] : [])];
    else if (type === "checkbox") body[name] = checked;
    else if (value !== "" && (type !== "radio" || checked)) body[name] = type === "number" ? Number(value) : value;
  }
  return body;
}

/**
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
function confirmed(question, verb) {
  const cancel = element("button", {}, "Cancel");
  const agree = element("button", { id: "confirm", className: "primary", value: "yes" }, verb);
  const form = element("form", { method: "dialog", className: "stack" }, element("p", { className: "anywhere" }, question));
  form.append(element("div", { className: "row end" }, cancel, agree));
  const dialog = document.body.appendChild(element("dialog", {}, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/**
 * Sends a request on an element's behalf, one at a time.
 * @param {HTMLElement} source
 * @param {() => Promise<any>} request
 */
async function perform(source, request) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  showProblem("");
  try {
    const answer = await request();
    if (answer?.notice) sessionStorage.setItem("notice", answer.notice);
    const next = new URL(answer?.several ? "" : (source.getAttribute("data-then")?.replace("{id}", answer?.id) ?? ""), location.href);
    const here = next.pathname === location.pathname;
    if (!here || next.hash) location.assign(next);
    if (here) location.reload();
  } catch (error) {
    showProblem(error);
  } finally {
    source.closest("dialog")?.close();
    source.ariaBusy = null;
  }
}

/**
 * @param {HTMLElement} source
 * @param {unknown} [body]
 */
async function makeCall(source, body) {
  // A form with a field called "dataset" has that in place of its data attributes.
  const [method, url] = String(source.getAttribute("data-call")).split(" ");
  const confirm = source.getAttribute("data-confirm");
  if (!confirm || (await confirmed(confirm, source.innerText))) await perform(source, () => call(method, url, body));
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  if (button.dataset.call) makeCall(button);
  if (button.dataset.dialog) find(`#${button.dataset.dialog}`, HTMLDialogElement).showModal();
  if ("close" in button.dataset) button.closest("dialog")?.close();
});

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement && event.target.hasAttribute("data-call"))) return;
  event.preventDefault();
  makeCall(event.target, fields(event.target));
});

for (const zone of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-upload]"))) {
  const picker = find("input", HTMLInputElement, zone);
  const sending = find(".sending", HTMLElement, zone);
  /** @param {File} file */
  const send = async (file) => {
    const form = new FormData();
    form.append(picker.name, file);
    picker.value = "";
    sending.hidden = false;
    /** @type {(sent: number, total: number) => void} */
    const onProgress = (sent, total) => {
      find("progress", HTMLProgressElement, sending).value = sent / total;
      find("span", HTMLElement, sending).textContent = `${file.name}: ${bytes(sent)} of ${bytes(total)}`;
    };
    return upload(String(zone.dataset.upload), form, { onProgress }).finally(() => (sending.hidden = true));
  };
  /** @param {File[]} files all are tried, and the page then lists them and says which have failed */
  const sendEach = async (files) => {
    /** @type {string[]} */
    const notices = [];
    for (const file of files) notices.push(await send(file).then((answer) => answer.notice ?? "", (error) => `${file.name}: ${error.message}.`));
    return { several: true, notice: notices.join(" ").trim() };
  };
  /** @param {File[]} files */
  const take = (files) => files.length > 0 && perform(zone, () => (files.length === 1 ? send(files[0]) : sendEach(files)));
  picker.addEventListener("change", () => take([...(picker.files ?? [])]));
  onDrop(document.body, take, zone);
}

// What a call had to say is shown on the page that it leads to.
const notice = sessionStorage.getItem("notice");
sessionStorage.removeItem("notice");
if (notice) find("#problem", HTMLElement).before(element("p", { id: "notice", className: "notice warn", role: "status" }, notice));
