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

const TILE = 256;
const NO_VALUE = "#9a9ca8";

/**
 * Returns where a mark lies.
 * @param {number} longitude
 * @param {number} latitude
 */
export const projected = (longitude, latitude) => CRS.EPSG3857.latLngToPoint(latLng(latitude, longitude), 0);

/**
 * Draws a disc or a hexagon once, to be stamped.
 * @param {string} colour
 * @param {number} radius in the screen's own pixels
 * @param {boolean} isHexagon
 */
function sprite(colour, radius, isHexagon) {
  const side = 2 * Math.ceil(radius + 1);
  const canvas = element("canvas", { width: side, height: side });
  paint(context(canvas), side / 2, side / 2, colour, radius, isHexagon);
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
    Object.assign(this, { marks, reach, colourOf });
    this.setOpacity(reach ? 0.85 : 1).redraw();
  }

  /** @param {number} zoom gives the radius in pixels. Many points are small until they are seen from near. */
  radius(zoom) {
    if (this.reach) return Math.max(1.5, this.reach * 2 ** zoom);
    return this.marks.length < 2000 || zoom > 16 ? 6 : this.marks.length < 20000 || zoom > 14 ? 3.5 : 2;
  }

  /** @param {import("../lib/leaflet/leaflet-src.esm.js").Coords} tile */
  createTile({ x: column, y: row, z: zoom }) {
    const LARGEST_SPRITE = 8;
    const density = Math.round(TILE * devicePixelRatio) / TILE;
    const canvas = element("canvas", { width: TILE * density, height: TILE * density });
    const [pen, radius, scale, isHexagon] = [context(canvas), this.radius(zoom), 2 ** zoom, this.reach > 0];
    /** @type {Map<string, HTMLCanvasElement>} */
    const sprites = new Map();
    // Of the marks that would hide each other, only the first is drawn. All tiles agree on which that is.
    const taken = new Set();
    for (const mark of this.marks) {
      const [x, y] = [mark.x * scale - column * TILE, mark.y * scale - row * TILE];
      if (Math.max(-x, -y, x - TILE, y - TILE) > 2 * radius) continue;
      const spot = Math.floor((mark.x * scale) / radius) % 1024 + 1024 * (Math.floor((mark.y * scale) / radius) % 1024);
      if (taken.has(spot)) continue;
      taken.add(spot);
      const colour = mark.value === null ? NO_VALUE : this.colourOf(mark.value);
      if (radius > LARGEST_SPRITE) {
        paint(pen, x * density, y * density, colour, radius * density, isHexagon);
        continue;
      }
      const stamp = sprites.get(colour) ?? sprite(colour, radius * density, isHexagon);
      sprites.set(colour, stamp);
      pen.drawImage(stamp, Math.round(x * density - stamp.width / 2), Math.round(y * density - stamp.width / 2));
    }
    return canvas;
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
