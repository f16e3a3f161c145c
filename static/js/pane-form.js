// A pane's own settings, and its links for downloads.

import { photo } from "./photo.js";

const OPTIONS = ["solver", "start", "direction", "step", "iterations", "tolerance", "normalisation", "bilateral", "spatial"];
const QP_ONLY = ["start", "direction", "step", "tolerance"];

export class PaneForm {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  /** @param {string} option */
  #control(option) {
    return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(option));
  }

  /** The options that the pane sets itself. */
  get settings() {
    const solver = this.#control("solver").value;
    for (const option of QP_ONLY) this.#control(option).disabled = solver === "meanfield" || solver === "none";
    Object.assign(this.#control("iterations"), { disabled: solver === "none", placeholder: solver === "meanfield" ? "5" : "30" });
    const used = OPTIONS.map((option) => this.#control(option)).filter(({ value, disabled }) => value && !disabled);
    return Object.fromEntries(used.map(({ name, value }) => [name, value]));
  }

  set settings(values) {
    for (const option of OPTIONS) this.#control(option).value = values[option] ?? "";
  }

  /**
   * Returns the options of a solve, and points the links at its files.
   * @param {Record<string, string>} shared those of both panes, where this has none of its own
   * @param {string} name of the pane
   */
  query(shared, name) {
    const query = new URLSearchParams({ ...shared, ...this.settings });
    for (const option of ["bilateral", "spatial"]) this.#control(option).placeholder = shared[option];
    for (const link of this.form.querySelectorAll("a")) {
      link.href = `${photo.api}/crf?${query}&pane=${name}&output=${link.dataset.output}`;
      link.hidden = query.get("solver") === "none" && link.dataset.output !== "labels";
    }
    return query;
  }
}
