// A run's validation photos, with a slider over the steps at which their masks were drawn.

import { element, find } from "./dom.js";
import { count, points } from "./units.js";

export class Previews {
  #form;
  #slider;
  /** @type {import("./curves.js").Track | undefined} */
  #track;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#slider = find("[name=position]", HTMLInputElement, form);
    form.addEventListener("input", () => this.#show());
  }

  /**
   * Takes in new validations. The slider moves on to the latest, unless it has been moved back.
   * @param {import("./curves.js").Track} track
   */
  update(track) {
    const following = this.#slider.value === this.#slider.max;
    this.#track = track;
    this.#slider.max = String(Math.max(track.validation.length - 1, 0));
    if (following) this.#slider.value = this.#slider.max;
    this.#show();
  }

  #show() {
    const validation = this.#track?.validation[this.#slider.valueAsNumber];
    /** @type {{name: string, photo: string, truth: string, width: number, height: number}[]} */
    const samples = this.#track?.run.summary.samples ?? [];
    if (!validation || samples.length === 0) return;
    find(":scope > p", HTMLElement, this.#form).hidden = true;
    find(":scope > div", HTMLElement, this.#form).hidden = false;
    const ap = validation.map == null ? "" : ` · AP ${points(validation.map)}`;
    find("output", HTMLOutputElement, this.#form).value = `Step ${count(validation.step)} · mIoU ${points(validation.miou)}${ap}`;

    const layer = new FormData(this.#form).get("layer");
    const photos = find(".preview-photos", HTMLElement, this.#form);
    samples.forEach(({ name, photo, truth, width, height }, i) => {
      if (i === photos.children.length) photos.append(element("a", { className: "task-photo" }, element("img", { width, height, alt: name, title: name })));
      const link = /** @type {HTMLAnchorElement} */ (photos.children[i]);
      const file = layer === "prediction" ? validation.previews[i] : layer === "truth" ? truth : photo;
      link.href = find("img", HTMLImageElement, link).src = `/api/v1/runs/${this.#track?.run.id}/pictures/${file ?? photo}`;
    });
  }
}
