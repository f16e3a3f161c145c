// A guided tour: a bar with one step's text, and buttons that go through the steps.

import { element, find } from "./dom.js";

/** @typedef {{text: string, show: () => unknown}} Step */

export class Tour {
  #at = 0;
  #bar = find("#tour", HTMLElement);
  #next = find("[name=next]", HTMLButtonElement, this.#bar);
  #back = find("[name=back]", HTMLButtonElement, this.#bar);
  /** @type {Step[]} */
  #steps;
  /** @type {{label: string, go: () => Promise<unknown>} | undefined} */
  #last;

  /**
   * @param {Step[]} steps
   * @param {{label: string, go: () => Promise<unknown>}} [last] what follows the last step
   */
  constructor(steps, last) {
    [this.#steps, this.#last] = [steps, last];
    this.#back.addEventListener("click", () => this.#go(this.#at - 1));
    this.#next.addEventListener("click", () => this.#go(this.#at + 1));
    find("[name=end]", HTMLElement, this.#bar).addEventListener("click", () => (this.#bar.hidden = true));
  }

  begin() {
    this.#bar.hidden = false;
    this.#go(0);
  }

  /** @param {number} at */
  async #go(at) {
    const step = this.#steps[at];
    if (!step) {
      this.#next.disabled = true;
      await this.#last?.go();
      this.#next.disabled = false;
      return;
    }
    this.#at = at;
    const isLast = at === this.#steps.length - 1;
    find("p", HTMLElement, this.#bar).replaceChildren(element("b", {}, `${at + 1} of ${this.#steps.length}. `), step.text);
    Object.assign(this.#next, { textContent: isLast ? this.#last?.label : "Next", hidden: isLast && !this.#last });
    this.#back.disabled = at === 0;
    step.show();
  }
}
