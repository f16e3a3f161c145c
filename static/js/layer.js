// The masks of the whole photo, or of a part of a large one at its own resolution.

import { fetchView, decodeFrame, photo, valuesAt } from "./photo.js";
import { Cursor } from "./runs.js";
import { cover } from "./stage.js";
import { outlines, pack, Tint } from "./tint.js";
import { bench, colourOf, isShown } from "./workbench.js";

/** @typedef {import("./photo.js").Box} Box */

export class Layer {
  /** @type {ImageBitmap | undefined} the photo in the box, if the preview is too coarse */
  picture;
  /** @type {Tint} */
  #tint;
  #outlines;
  #masks;

  /**
   * @param {import("./photo.js").Frame} masks
   * @param {Box} box
   * @param {Layer} [earlier] one that this replaces, and takes the canvas of
   */
  constructor(masks, box, earlier) {
    this.#tint = earlier ? earlier.#tint : new Tint();
    this.box = box;
    this.revision = masks.number;
    this.#masks = masks;
    this.#outlines = outlines(masks);
    this.paint();
  }

  /**
   * Fetches what a stage shows, if the working size is too coarse for it.
   * @param {import("./stage.js").Stage} stage
   * @param {AbortSignal} signal
   */
  static async detail({ box: seen, scale }, signal) {
    const wanted = Math.min(scale * devicePixelRatio, 1, 3000 / seen.width, 3000 / seen.height);
    if (!bench.result || wanted <= (1.15 * bench.result.masks.width) / photo.width) return null;
    const [x, y] = [seen.x, seen.y].map((start) => Math.max(Math.floor(start), 0));
    const width = Math.min(Math.ceil(seen.width) + 1, photo.width - x);
    const height = Math.min(Math.ceil(seen.height) + 1, photo.height - y);
    const query = `box=${[x, y, width, height]}&size=${[width, height].map((side) => Math.ceil(side * wanted))}`;
    const [masks, picture] = await Promise.all([
      fetchView(`detail?${query}`, signal).then((response) => response.arrayBuffer()),
      fetchView(`detail.jpg?${query}`, signal).then(async (response) => createImageBitmap(await response.blob())),
    ]);
    signal.throwIfAborted();
    return Object.assign(new Layer(decodeFrame(masks), { x, y, width, height }), { picture });
  }

  /** @param {import("./photo.js").Point} point */
  at(point) {
    const [label, id] = valuesAt(this.#masks, point, this.box);
    return label === undefined ? null : { label, id };
  }

  paint() {
    const classes = Uint32Array.from(photo.classes, ({ name, color }) => (bench.hiddenClasses.has(name) ? 0 : pack(color)));
    const instances = new Uint32Array(1 << 16);
    for (const instance of bench.result?.instances.filter(isShown) ?? []) instances[instance.id] = pack(colourOf(instance));
    const [labels, owners] = this.#masks.runs.map((runs) => new Cursor(runs));
    /** @type {number[]} */
    const runs = [];
    for (let at = 0; at < this.#masks.width * this.#masks.height; ) {
      const [label, owner] = [labels.at(at), owners.at(at)];
      runs.push(at, owner === 0 ? classes[label] : instances[owner], (at = Math.min(labels.end, owners.end)));
    }
    this.#tint.paintRuns(this.#masks, runs);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{opacity: number, outlined: boolean, scale: number}} look
   */
  draw(context, { opacity, outlined, scale }) {
    const { box } = this;
    context.imageSmoothingEnabled = true;
    if (this.picture) context.drawImage(this.picture, box.x, box.y, box.width, box.height);
    cover(context, this.#tint.canvas, opacity, box);
    context.save();
    context.transform(box.width / this.#masks.width, 0, 0, box.height / this.#masks.height, box.x, box.y);
    context.lineCap = "square";
    /** @type {(ids: Iterable<number>, width: number, colour: string) => void} */
    const stroke = (ids, width, colour) => {
      context.lineWidth = (width * this.#masks.width) / (box.width * scale);
      context.strokeStyle = colour;
      for (const id of ids) if (this.#outlines[id]) context.stroke(this.#outlines[id]);
    };
    if (outlined) stroke(bench.result?.instances.filter(isShown).map(({ id }) => id) ?? [], 1, "#fff");
    stroke([bench.hovered], 2.5, "#fff");
    stroke(bench.selected, 5, "#000");
    stroke(bench.selected, 2.5, "#ffe94a");
    context.restore();
  }
}
