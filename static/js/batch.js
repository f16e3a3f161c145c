// A batch's table, which fills as its photos are done.

import "./actions.js";
import { refresh } from "./tasks.js";

setInterval(() => !document.hidden && document.querySelector("table[data-busy]") && refresh(), 1500);

// Going back from the viewer shows the page as it was before the corrections.
addEventListener("pageshow", refresh);
