// Turns maps into pictures to lay over the photo.

import { element } from "./dom.js";

/**
 * Returns a colour as one pixel of a canvas.
 * @param {number[]} colour
 * @param {number} [alpha]
 */
export const pack = ([r, g, b], alpha = 255) => ((alpha << 24) | (b << 16) | (g << 8) | r) >>> 0;

const HEAT = [[12, 7, 35], [87, 16, 110], [188, 55, 84], [249, 142, 9], [252, 255, 164]];

/** The pixels of the values from 0 to 255, from dark to bright. */
export const heat = Uint32Array.from({ length: 256 }, (_, value) => {
  const step = (value / 256) * (HEAT.length - 1);
  const [from, to] = HEAT.slice(Math.floor(step));
  return pack(from.map((channel, c) => channel + (to[c] - channel) * (step % 1)), Math.min(190 + value, 235));
});

export class Tint {
  canvas = element("canvas", { width: 1, height: 1 });
  #pixels = new ImageData(1, 1);

  /**
   * @param {{width: number, height: number}} size
   * @param {(pixels: Uint32Array) => void} fill must set every pixel
   */
  paint({ width, height }, fill) {
    if (width !== this.#pixels.width || height !== this.#pixels.height) {
      this.#pixels = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    fill(new Uint32Array(this.#pixels.data.buffer));
    this.canvas.getContext("2d")?.putImageData(this.#pixels, 0, 0);
  }

  /**
   * Gives each pixel the colour of its value.
   * @param {{width: number, height: number}} size
   * @param {Uint16Array} values
   * @param {Uint32Array} colours
   */
  lookUp(size, values, colours) {
    this.paint(size, (pixels) => {
      for (let i = 0; i < pixels.length; i++) pixels[i] = colours[values[i]];
    });
  }
}

/**
 * Returns the outline of each instance, by its id, in the map's pixels.
 * @param {Uint16Array} owners
 * @param {number} width
 * @param {number} height
 */
export function outlines(owners, width, height) {
  /** @type {Path2D[]} */
  const paths = [];
  for (const across of [true, false]) {
    const [lines, length, lineStep, step] = across ? [height, width, width, 1] : [width, height, 1, width];
    for (let line = 1; line < lines; line++) {
      for (let from = 0; from < length; from++) {
        let i = line * lineStep + from * step;
        const before = owners[i - lineStep];
        const after = owners[i];
        if (before === after) continue;
        let to = from;
        for (; to < length && owners[i - lineStep] === before && owners[i] === after; i += step) to++;
        for (const id of [before, after].filter(Boolean)) {
          const path = (paths[id] ??= new Path2D());
          path.moveTo(across ? from : line, across ? line : from);
          path.lineTo(across ? to : line, across ? line : to);
        }
        from = to - 1;
      }
    }
  }
  return paths;
}
