// A layer of points or hexagons. They are painted on tiles, so moving the map costs the same for any number of them.

import { CRS, GridLayer, latLng } from "../lib/leaflet/leaflet-src.esm.js";
import { element } from "./dom.js";

/**
 * @typedef {object} Mark
 * @property {number} x in pixels at zoom 0
 * @property {number} y
 * @property {number | null} value
 * @property {number} [number] of a photo
 * @property {number} [photos] in a hexagon
 */

/** @typedef {import("../lib/leaflet/leaflet-src.esm.js").Coords} Tile */

const TILE = 256;
/** Up to these radii a mark is a square, which is quickest, or a copy of a sprite. */
const [SPECK, LARGEST_SPRITE] = [2, 8];
const NO_VALUE = "#9a9ca8";

/**
 * Returns where a mark lies.
 * @param {number} longitude
 * @param {number} latitude
 */
export const projected = (longitude, latitude) => CRS.EPSG3857.latLngToPoint(latLng(latitude, longitude), 0);

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * Draws a disc or a hexagon once, to be stamped.
 * @param {string} colour
 * @param {number} radius in the screen's own pixels
 * @param {boolean} isHexagon
 */
function sprite(colour, radius, isHexagon) {
  const key = `${colour} ${radius} ${isHexagon}`;
  let canvas = sprites.get(key);
  if (!canvas) {
    const side = 2 * Math.ceil(radius + 1);
    sprites.set(key, (canvas = element("canvas", { width: side, height: side })));
    paint(context(canvas), side / 2, side / 2, colour, radius, isHexagon);
  }
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
const context = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 * @param {number} radius
 * @param {boolean} isHexagon
 */
function paint(pen, x, y, colour, radius, isHexagon) {
  pen.beginPath();
  if (!isHexagon) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; isHexagon && corner < 6; corner++) pen.lineTo(x + radius * Math.sin((corner * Math.PI) / 3), y + radius * Math.cos((corner * Math.PI) / 3));
  pen.closePath();
  [pen.fillStyle, pen.strokeStyle] = [colour, "#8888"];
  pen.fill();
  if (radius > 4 * devicePixelRatio) pen.stroke();
}

export class Marks extends GridLayer {
  /** @type {Mark[]} */
  marks = [];
  /** Their x and y again, in arrays that are quick to search. */
  xs = new Float64Array();
  ys = new Float64Array();
  /** The hexagons' radius at zoom 0, or 0 for points. */
  reach = 0;
  /** @type {(value: number) => string} */
  colourOf = () => NO_VALUE;

  /**
   * @param {Mark[]} marks
   * @param {number} reach
   * @param {(value: number) => string} colourOf
   */
  show(marks, reach, colourOf) {
    Object.assign(this, { marks, reach, colourOf, xs: Float64Array.from(marks.map(({ x }) => x)), ys: Float64Array.from(marks.map(({ y }) => y)) });
    sprites.clear();
    this.setOpacity(reach ? 0.85 : 1).redraw();
  }

  /** @param {number} zoom gives the radius in pixels. Many points are small until they are seen from near. */
  radius(zoom) {
    if (this.reach) return Math.max(1.5, this.reach * 2 ** zoom);
    return this.marks.length < 2000 || zoom > 16 ? 6 : this.marks.length < 20000 || zoom > 14 ? 3.5 : 2;
  }

  /**
   * With many marks, each tile is painted in a task of its own, and the map moves between them.
   * @param {Tile} tile
   * @param {import("../lib/leaflet/leaflet-src.esm.js").DoneCallback} done
   */
  createTile(tile, done) {
    const side = Math.round(TILE * devicePixelRatio);
    const canvas = element("canvas", { width: side, height: side });
    (this.marks.length < 2000 ? queueMicrotask : setTimeout)(() => {
      if (!canvas.isConnected) return;
      this.paintTile(canvas, tile);
      done(undefined, canvas);
    });
    return canvas;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Tile} tile
   */
  paintTile(canvas, { x: column, y: row, z: zoom }) {
    const { marks, xs, ys } = this;
    const density = canvas.width / TILE;
    const [pen, radius, scale, isHexagon] = [context(canvas), this.radius(zoom), 2 ** zoom, this.reach > 0];
    // Of the marks that would hide each other, only the first is drawn. All tiles agree on which that is.
    const taken = new Set();
    for (let i = 0; i < xs.length; i++) {
      const x = xs[i] * scale - column * TILE;
      const y = ys[i] * scale - row * TILE;
      if (x < -2 * radius || y < -2 * radius || x > TILE + 2 * radius || y > TILE + 2 * radius) continue;
      const mark = marks[i];
      const spot = Math.floor((mark.x * scale) / radius) % 1024 + 1024 * (Math.floor((mark.y * scale) / radius) % 1024);
      if (taken.has(spot)) continue;
      taken.add(spot);
      const colour = mark.value === null ? NO_VALUE : this.colourOf(mark.value);
      if (radius > LARGEST_SPRITE) {
        paint(pen, x * density, y * density, colour, radius * density, isHexagon);
        continue;
      }
      if (radius <= SPECK) {
        pen.fillStyle = colour;
        pen.fillRect(Math.round((x - 1.5) * density), Math.round((y - 1.5) * density), Math.round(3 * density), Math.round(3 * density));
        continue;
      }
      const stamp = sprite(colour, radius * density, isHexagon);
      pen.drawImage(stamp, Math.round(x * density - stamp.width / 2), Math.round(y * density - stamp.width / 2));
    }
  }

  /**
   * Returns the mark at a place, or near enough for a finger.
   * @param {{lat: number, lng: number}} place
   * @param {number} zoom
   */
  at({ lat, lng }, zoom) {
    const { x, y } = projected(lng, lat);
    let [nearest, least] = [/** @type {Mark | undefined} */ (undefined), (Math.max(14, this.radius(zoom)) / 2 ** zoom) ** 2];
    for (const mark of this.marks) {
      const distance = (mark.x - x) ** 2 + (mark.y - y) ** 2;
      if (distance < least) [nearest, least] = [mark, distance];
    }
    return nearest;
  }
}
