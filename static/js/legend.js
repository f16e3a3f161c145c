// The legend of classes, which hides and shows them.

import { element, find } from "./dom.js";
import { entry, percent, photo } from "./photo.js";
import { announce, bench, on } from "./workbench.js";

function showLegend() {
  const shares = bench.result?.shares ?? {};
  const present = photo.classes.filter(({ name }) => shares[name] > 0).sort((a, b) => shares[b.name] - shares[a.name]);
  find("#legend", HTMLElement).replaceChildren(
    ...present.map(({ name, color }) => {
      const box = element("input", { type: "checkbox", className: "unseen", value: name, checked: !bench.hiddenClasses.has(name) });
      box.addEventListener("change", () => {
        if (!bench.hiddenClasses.delete(name)) bench.hiddenClasses.add(name);
        announce("look");
      });
      return element("label", { title: `Hide or show ${name}` }, box, ...entry(color, name, percent(shares[name])));
    }),
  );
}

on(["result"], showLegend);
on(["look"], () => {
  for (const box of find("#legend", HTMLElement).querySelectorAll("input")) box.checked = !bench.hiddenClasses.has(box.value);
});
