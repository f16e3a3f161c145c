// Turns maps into pictures to lay over the photo.

import { element } from "./dom.js";
import { Cursor } from "./runs.js";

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

  /** @type {number[]} what paintRuns has left on the canvas */
  #runs = [];

  /** @param {{width: number, height: number}} size */
  #fit({ width, height }) {
    if (width !== this.#pixels.width || height !== this.#pixels.height) {
      [this.#pixels, this.#runs] = [new ImageData(width, height), []];
      Object.assign(this.canvas, { width, height });
    }
    return new Uint32Array(this.#pixels.data.buffer);
  }

  /**
   * @param {{width: number, height: number}} size
   * @param {(pixels: Uint32Array) => void} fill must set every pixel
   */
  paint(size, fill) {
    fill(this.#fit(size));
    this.#runs = [];
    this.canvas.getContext("2d")?.putImageData(this.#pixels, 0, 0);
  }

  /**
   * Paints the runs that the last call did not have.
   * @param {{width: number, height: number}} size
   * @param {number[]} runs of each its start, its colour and its end, which cover every pixel
   */
  paintRuns(size, runs) {
    const [pixels, old] = [this.#fit(size), this.#runs];
    let [first, last] = [pixels.length, 0];
    for (let i = 0, j = 0; i < runs.length; i += 3) {
      while (old[j] < runs[i]) j += 3;
      if (old[j] === runs[i] && old[j + 1] === runs[i + 1] && old[j + 2] === runs[i + 2]) continue;
      pixels.fill(runs[i + 1], runs[i], runs[i + 2]);
      [first, last] = [Math.min(first, runs[i]), runs[i + 2]];
    }
    this.#runs = runs;
    const [top, bottom] = [Math.floor(first / size.width), Math.ceil(last / size.width)];
    if (top < bottom) this.canvas.getContext("2d")?.putImageData(this.#pixels, 0, 0, 0, top, size.width, bottom - top);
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
 * @param {import("./photo.js").Frame} masks classes and instances
 */
export function outlines({ width, height, runs: [, owners] }) {
  /** @type {Path2D[]} */
  const paths = [];
  /** @type {(pair: number, x0: number, y0: number, x1: number, y1: number) => void} a pair is two ids in 32 bits */
  const part = (pair, x0, y0, x1, y1) => {
    for (; pair !== 0; pair >>>= 16) {
      if ((pair & 0xffff) === 0) continue;
      const path = (paths[pair & 0xffff] ??= new Path2D());
      path.moveTo(x0, y0);
      path.lineTo(x1, y1);
    }
  };
  // For each column, the pair that its open edge parts, and the row where that began.
  const [pairs, tops] = [new Int32Array(width), new Int32Array(width)];
  // An edge can begin or end only where a run does, in this row or in the one above.
  const [own, above] = [new Cursor(owners), new Cursor(owners, width)];
  for (let y = 0; y < height; y++) {
    let open = 0;
    let left = 0;
    for (let x = 0, before = 0; x < width; x = Math.min(own.end, above.end) - y * width) {
      const [here, over] = [own.at(y * width + x), above.at(y * width + x)];
      const across = y > 0 && over !== here ? (over << 16) | here : 0;
      const down = x > 0 && before !== here ? (before << 16) | here : 0;
      before = here;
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
