// A batch's table, which fills as its photos are done.

import "./actions.js";
import { refresh } from "./tasks.js";

setInterval(() => !document.hidden && document.querySelector("table[data-busy]") && refresh(), 1500);
