// The photo that a page is about, and the maps that the server sends of it.

import { get } from "./api.js";
import { element, pageData } from "./dom.js";
import { Cursor, expand } from "./runs.js";

/**
 * @typedef {[number, number, number]} RGB
 * @typedef {{x: number, y: number}} Point in the photo's own pixels
 * @typedef {Point & {width: number, height: number}} Box
 * @typedef {{number: number, width: number, height: number, runs: Uint16Array[], readonly planes: Uint16Array[]}} Frame the planes are expanded from the runs when first asked for
 *
 * @typedef {object} Photo
 * @property {string} id
 * @property {string} api the start of its calls' addresses
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {boolean} own it came with its own unaries
 * @property {number} scale of the size that it is solved at, as filter.Scale has it
 * @property {string} truth the name of its ground truth, or empty
 * @property {boolean} labelling it is a data set's, and has no model
 * @property {{name: string, color: RGB, group?: string}[]} classes
 * @property {{bilateral: {weight: number, xy: number, rgb: number}, spatial: {weight: number, xy: number}, normalisation: string}} kernels
 */

/** @type {Photo} */
export const photo = pageData("setup");

/** @type {Box} */
export const whole = { x: 0, y: 0, width: photo.width, height: photo.height };

/** The photo at its working size. */
export const preview = element("img", { src: `${photo.api}/view/preview.jpg` });

/**
 * Unpacks maps: a number, the width and the height as uint32, and then runs of a value and its count.
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
export function decodeFrame(buffer) {
  const [number, width, height] = new Uint32Array(buffer, 0, 3);
  /** @type {Uint16Array[]} */
  const runs = [];
  for (let rest = new Uint16Array(buffer, 12); rest.length > 0; ) {
    let run = 0;
    for (let at = 0; at < width * height; run += 2) at += rest[run + 1];
    runs.push(rest.subarray(0, run));
    rest = rest.subarray(run);
  }
  /** @type {Uint16Array[] | undefined} */
  let planes;
  return {
    number, width, height, runs,
    get planes() {
      return (planes ??= runs.map((plane) => expand(plane, width * height)));
    },
  };
}

/**
 * Returns each plane's value at a point in the box that a frame covers, or nothing outside it.
 * @param {Frame} frame
 * @param {Point} point
 * @param {Box} [box]
 */
export function valuesAt(frame, point, box) {
  const i = pixelAt(frame, point, box);
  return i < 0 ? [] : frame.runs.map((plane) => new Cursor(plane).at(i));
}

/**
 * Fetches a part of the view that is no JSON.
 * @param {string} part
 * @param {AbortSignal} [signal]
 */
export const fetchView = (part, signal) => get(`${photo.api}/view/${part}`, signal);

/**
 * Returns the position in a frame's planes of a point in the box that it covers, or −1.
 * @param {{width: number, height: number}} frame
 * @param {Point} point
 * @param {Box} [box]
 */
export function pixelAt({ width, height }, point, box = whole) {
  const x = Math.floor(((point.x - box.x) * width) / box.width);
  const y = Math.floor(((point.y - box.y) * height) / box.height);
  return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
}

/** @param {RGB} colour */
export function swatch(colour) {
  const made = element("span", { className: "swatch" });
  made.style.background = `rgb(${colour})`;
  return made;
}

/** @param {number} fraction */
export const percent = (fraction) => (fraction > 0 && fraction < 0.0005 ? "<0.1%" : `${(100 * fraction).toFixed(1)}%`);

/** @type {(colour: RGB, name: string, figure: string) => Node[]} */
export const entry = (colour, name, figure) => [swatch(colour), element("span", {}, name), element("span", { className: "number muted" }, figure)];
