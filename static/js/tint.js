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
  /** @type {(pair: number, x0: number, y0: number, x1: number, y1: number) => void} a pair is two ids in 32 bits */
  const part = (pair, x0, y0, x1, y1) => {
    for (const id of [pair >>> 16, pair & 0xffff].filter(Boolean)) {
      const path = (paths[id] ??= new Path2D());
      path.moveTo(x0, y0);
      path.lineTo(x1, y1);
    }
  };
  // One pass along the rows. For each column, the pair that its open edge parts, and the row where that began.
  const [pairs, tops] = [new Int32Array(width), new Int32Array(width)];
  for (let y = 0, i = 0; y < height; y++) {
    let open = 0;
    let left = 0;
    for (let x = 0; x < width; x++, i++) {
      const here = owners[i];
      const across = y > 0 && owners[i - width] !== here ? (owners[i - width] << 16) | here : 0;
      const down = x > 0 && owners[i - 1] !== here ? (owners[i - 1] << 16) | here : 0;
      if (across !== open) {
        part(open, left, y, x, y);
        [open, left] = [across, x];
      }
      if (down !== pairs[x]) {
        part(pairs[x], x, tops[x], x, y);
        [pairs[x], tops[x]] = [down, y];
      }
    }
    part(open, left, y, width, y);
  }
  pairs.forEach((pair, x) => part(pair, x, tops[x], x, height));
  return paths;
}
