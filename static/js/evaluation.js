// An evaluation's precision-recall curves, of the class that is chosen.

import { Chart } from "./chart.js";
import { find, pageData } from "./dom.js";
import "./tasks.js";

/** @param {HTMLElement} section */
function showCurves(section) {
  /** @type {Record<string, {threshold: number, points: {recall: number, precision: number}[]}[]>} */
  const byClass = pageData("precision-curves");
  const choice = find("select", HTMLSelectElement, section);
  const curves = () => byClass[choice.value].filter((_, i) => i % 2 === 0);
  const chart = new Chart(find(".chart", HTMLElement, section), {
    lines: curves().map(({ threshold }, colour) => ({ label: `IoU > ${threshold.toFixed(1)}`, colour })),
    x: "recall",
    y: "precision",
    height: 340,
    zoom: false,
    options: { scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1.02] } } },
  });
  // A false prediction lowers the precision at the same recall, and a line's x must rise.
  const draw = () => chart.draw(curves().map(({ points }) => [points.map((p, i) => p.recall + i * 1e-9), points.map((p) => p.precision)]));
  choice.addEventListener("change", draw);
  draw();
}

const section = document.getElementById("precision");
if (section) showCurves(section);
