// An evaluation's precision-recall curves, at the IoU threshold that is chosen.

import { Chart } from "./chart.js";
import { element, find, pageData } from "./dom.js";
import "./tasks.js";

/** @param {HTMLElement} section */
function showCurves(section) {
  /** @type {[string, {threshold: number, points: {recall: number, precision: number}[]}[]][]} */
  const classes = Object.entries(pageData("precision-curves"));
  const threshold = find("select", HTMLSelectElement, section);
  threshold.append(...classes[0][1].map((curve) => element("option", {}, curve.threshold.toFixed(2))));
  const chart = new Chart(find(".chart", HTMLElement, section), {
    lines: classes.map(([label], colour) => ({ label, colour, dash: colour < 6 ? [] : [6, 4] })),
    x: "recall",
    y: "precision",
    height: 340,
    zoom: false,
    options: { scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1.02] } } },
  });
  const draw = () =>
    chart.draw(
      classes.map(([, curves]) => {
        // A false prediction lowers the precision at the same recall, and a line's x must rise.
        const { points } = curves[threshold.selectedIndex];
        return [points.map((point, i) => point.recall + i * 1e-9), points.map((point) => point.precision)];
      }),
    );
  threshold.addEventListener("change", draw);
  draw();
}

const section = document.getElementById("precision");
if (section) showCurves(section);
