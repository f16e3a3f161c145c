// The list of batches, which takes new ones.

import { onPick, startBatch } from "./batch-upload.js";
import { find } from "./dom.js";
import { send } from "./sending.js";
import "./tasks.js";

const model = find("#model", HTMLSelectElement);
const precise = find("#precise", HTMLInputElement);
const survey = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("#survey-options [name]"));
const options = () => ({ model: model.value, precise: String(precise.checked), ...Object.fromEntries([...survey].map(({ name, value }) => [name, value])) });
onPick(find("#dropzone", HTMLElement), (picking) => send("Starting the batch…", async (watch) => startBatch(await picking, options(), watch)));
