// The list of batches, which takes new ones.

import { onPick, startBatch } from "./batch-upload.js";
import { find } from "./dom.js";
import { send } from "./sending.js";
import { refresh } from "./tasks.js";

const model = find("#model", HTMLSelectElement);
onPick(find("#dropzone", HTMLElement), (picking) => send("Starting the batch…", async (watch) => startBatch(await picking, { model: model.value, ...watch })));
addEventListener("pageshow", refresh);
