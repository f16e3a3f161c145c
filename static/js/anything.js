// Gets Segment Anything ready for the photo, and says what that waits for.

import { call } from "./api.js";
import { find } from "./dom.js";
import { photo } from "./photo.js";
import { bytes } from "./units.js";

const notice = find("#preparing", HTMLElement);

/** @type {Promise<void> | undefined} */
let preparing;

/** Resolves when a click will be answered at once. After a failure, the next call tries again. */
export function prepare() {
  return (preparing ??= (async () => {
    let waiting = true;
    const poll = setInterval(async () => {
      const { name, done, total } = await call("GET", "/api/v1/backbone").catch(() => ({})); // the other call reports what is wrong
      notice.textContent = total > 0 ? `Downloading ${name}, this once: ${bytes(done)} of ${bytes(total)}` : "Looking at the photo…";
      notice.hidden = !waiting;
    }, 300);
    try {
      await call("POST", `${photo.api}/prepare`);
    } catch (error) {
      preparing = undefined;
      throw error;
    } finally {
      clearInterval(poll);
      waiting = false;
      notice.hidden = true;
    }
  })());
}
