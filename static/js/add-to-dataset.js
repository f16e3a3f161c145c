// The dialog that adds photos, with their corrections, to a data set.

import { call } from "./api.js";
import { element, explain, find } from "./dom.js";

/** @param {string[]} ids of photos */
export function offerDataset(ids) {
  const dialog = find("#dataset", HTMLDialogElement);
  const notice = find(".notice", HTMLElement, dialog);
  const add = find("button.primary", HTMLButtonElement, dialog);
  /** @type {(tone: string, ...content: (string | Node)[]) => void} */
  const say = (tone, ...content) => {
    notice.className = `notice ${tone}`;
    notice.replaceChildren(...content);
  };
  find("form", HTMLFormElement, dialog).onsubmit = async (event) => {
    if (event.submitter !== add) return;
    event.preventDefault();
    const name = find("input", HTMLInputElement, dialog).value;
    add.disabled = true;
    try {
      let set;
      for (const [i, id] of ids.entries()) {
        say("", `Adding photo ${i + 1} of ${ids.length}…`);
        set = await call("POST", `/api/v1/photos/${id}/dataset`, { name });
      }
      say("good", "Added to ", element("a", { href: `/datasets/${set.id}` }, name), ". It is ready to ", element("a", { href: "/train" }, "train"), " on.");
    } catch (error) {
      say("bad", explain(error));
    }
    add.disabled = false;
  };
  say("");
  dialog.showModal();
}
