// A panorama's result as it looks from below, with its sky view factor.

import { photo } from "./photo.js";
import { bench, on } from "./workbench.js";

const picture = document.querySelector("#fisheye");
const factor = document.querySelector("#sky-view");

on(["result"], () => {
  if (!bench.result || !(picture instanceof HTMLImageElement) || !factor) return;
  const { revision, skyViewFactor } = bench.result;
  picture.src = `${photo.api}/view/fisheye.png?revision=${revision}`;
  factor.textContent = skyViewFactor === undefined ? "" : `Sky view factor ${skyViewFactor.toFixed(3)}`;
});
