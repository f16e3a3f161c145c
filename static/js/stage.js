// A canvas that shows the photo, to zoom and pan by mouse, touch and keys. All stages share one camera.

import { element } from "./dom.js";
import { photo, preview, whole } from "./photo.js";

/**
 * @typedef {import("./photo.js").Point} Point
 * @typedef {import("./photo.js").Box} Box
 *
 * @typedef {object} Play what happens on a stage
 * @property {(context: CanvasRenderingContext2D) => void} draw over the photo, in the photo's pixels
 * @property {(point: Point | null) => string} hover returns what to say about the point under the pointer
 * @property {(point: Point, adding: boolean) => void} [tap]
 * @property {() => boolean} [paints] a drag then makes a stroke, and does not pan
 * @property {(points: Point[]) => void} [stroke]
 * @property {() => void} [moved] is told when the camera has
 */

/** @type {Stage[]} */
const stages = [];
const camera = { x: photo.width / 2, y: photo.height / 2, zoom: 1 };
const MAX_ZOOM = Math.max(8, Math.max(photo.width, photo.height) / 50);
const TAP = 5; // CSS pixels that a tap may slip by
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(x: number, low: number, high: number) => number} */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

document.documentElement.style.setProperty("--aspect", String(photo.width / photo.height));
preview.addEventListener("load", () => stages.forEach((stage) => stage.redraw()));

/**
 * Draws a picture over a box of the photo. Magnified pixels stay sharp.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement | ImageBitmap} picture
 * @param {number} [opacity]
 * @param {Box} [box]
 */
export function cover(context, picture, opacity = 1, box = whole) {
  context.globalAlpha = opacity;
  context.imageSmoothingEnabled = (context.getTransform().a * box.width) / picture.width < 2;
  context.drawImage(picture, box.x, box.y, box.width, box.height);
  context.globalAlpha = 1;
}

export class Stage {
  /** @type {Point[]} the stroke that is being made */
  line = [];
  /** @type {Map<number, Point>} where each pointer that is down is, in the window */
  #pointers = new Map();
  #travel = 0;
  #due = false;
  #play;
  #tip = element("output", { className: "tip", hidden: true });

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Play} play
   */
  constructor(canvas, play) {
    this.canvas = canvas;
    this.#play = play;
    stages.push(this);
    canvas.after(this.#tip);
    new ResizeObserver(() => this.#moved()).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#hover(null));
    canvas.addEventListener("contextmenu", (event) => play.paints?.() && event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("blur", () => this.#hover(null));
    canvas.addEventListener("keyup", ({ key }) => key === "Tab" && canvas.classList.remove("pointed"));
  }

  /** The CSS pixels that one of the photo's takes. */
  get scale() {
    return camera.zoom * Math.min(this.canvas.clientWidth / photo.width, this.canvas.clientHeight / photo.height);
  }

  /** What the canvas covers, which may be more than the photo. */
  get box() {
    const [width, height] = [this.canvas.clientWidth / this.scale, this.canvas.clientHeight / this.scale];
    /** @type {(centre: number, shown: number, all: number) => number} */
    const start = (centre, shown, all) => (shown >= all ? (all - shown) / 2 : clamp(centre - shown / 2, 0, all - shown));
    return { x: start(camera.x, width, photo.width), y: start(camera.y, height, photo.height), width, height };
  }

  get #centre() {
    const { x, y, width, height } = this.box;
    return { x: x + width / 2, y: y + height / 2 };
  }

  /**
   * @param {number} factor
   * @param {Point} [around] stays where it is
   */
  zoom(factor, around = this.#centre) {
    const { x, y } = this.#centre;
    const zoom = clamp(camera.zoom * factor, 1, MAX_ZOOM);
    const kept = camera.zoom / zoom;
    this.#look(around.x + (x - around.x) * kept, around.y + (y - around.y) * kept, zoom);
  }

  /** @param {Box} box is brought into view, with some room around it */
  frame({ x, y, width, height }) {
    const fit = Math.min(this.box.width / width, this.box.height / height);
    this.#look(x + width / 2, y + height / 2, clamp(0.6 * camera.zoom * fit, 1, MAX_ZOOM));
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const { canvas, box } = this;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const context = canvas.getContext("2d");
      if (!context || width === 0 || preview.naturalWidth === 0) return;
      const scale = width / box.width;
      context.reset();
      context.setTransform(scale, 0, 0, scale, -box.x * scale, -box.y * scale);
      context.drawImage(preview, 0, 0, photo.width, photo.height);
      this.#play.draw(context);
    });
  }

  /** @type {(x: number, y: number, zoom: number) => void} */
  #look(x, y, zoom) {
    Object.assign(camera, { x, y, zoom });
    for (const stage of stages) stage.#moved();
  }

  #moved() {
    this.canvas.classList.toggle("zoomed", camera.zoom > 1);
    this.redraw();
    this.#play.moved?.();
  }

  /** @type {(dx: number, dy: number) => void} by CSS pixels */
  #pan(dx, dy) {
    this.#look(this.#centre.x + dx / this.scale, this.#centre.y + dy / this.scale, camera.zoom);
  }

  /** @param {Point} at in the window */
  #inPhoto(at) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: this.box.x + (at.x - left) / this.scale, y: this.box.y + (at.y - top) / this.scale };
  }

  /** @param {Point | null} point */
  #hover(point) {
    const text = this.#play.hover(point);
    this.#tip.hidden = !text;
    if (!point || !text) return;
    this.#tip.textContent = text;
    const [x, y] = [(point.x - this.box.x) * this.scale, (point.y - this.box.y) * this.scale];
    this.#tip.style.translate = `${clamp(x + 12, 0, this.canvas.clientWidth - this.#tip.offsetWidth)}px ${y < 40 ? y + 20 : y - 34}px`;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (camera.zoom === 1 && event.deltaY >= 0 && !event.ctrlKey) return; // the page scrolls
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1) * (event.ctrlKey ? 4 : 1); // a touchpad's pinch has Ctrl
    this.zoom(Math.exp(-clamp(pixels, -200, 200) / 400), this.#inPhoto(event));
  }

  /** @param {PointerEvent} event */
  #down(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.classList.add("pointed"); // until Tab or an arrow, Enter is not meant for the centre
    this.#pointers.set(event.pointerId, { x: event.x, y: event.y });
    const alone = this.#pointers.size === 1 && event.button === 0;
    this.#travel = alone ? 0 : Infinity;
    this.line = alone && this.#play.paints?.() ? [this.#inPhoto(event)] : [];
    if (this.line.length > 0) this.#hover(this.line[0]);
    else this.redraw();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.#hover(this.#inPhoto(event));
    const moved = Math.hypot(event.x - last.x, event.y - last.y);
    if (this.line.length > 0 && moved < 3) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    this.#pointers.set(event.pointerId, { x: event.x, y: event.y });
    this.#travel += moved;
    if (this.line.length > 0) {
      this.line.push(this.#inPhoto(event));
      this.#hover(this.#inPhoto(event));
    } else if (other) {
      /** @param {Point} at */
      const span = (at) => Math.max(Math.hypot(at.x - other.x, at.y - other.y), 1);
      this.zoom(span(event) / span(last), this.#inPhoto({ x: (last.x + other.x) / 2, y: (last.y + other.y) / 2 }));
      this.#pan((last.x - event.x) / 2, (last.y - event.y) / 2);
    } else {
      this.#pan(last.x - event.x, last.y - event.y);
    }
    if (this.line.length === 0 && this.#travel > TAP) this.#hover(null);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const line = this.line;
    this.line = [];
    if (line.length > 1) this.redraw();
    if (!this.#pointers.delete(event.pointerId) || event.type === "pointercancel") return;
    if (line.length > 0) {
      this.#play.stroke?.(line);
    } else if (this.#travel <= TAP) {
      this.#play.tap?.(this.#inPhoto(event), event.shiftKey || event.ctrlKey || event.metaKey || event.pointerType === "touch");
      this.#hover(this.#inPhoto(event));
    }
  }

  /**
   * Zooms if a key asks for it, and reports whether it did.
   * @param {string} key
   */
  zoomBy(key) {
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[key];
    if (factor !== undefined) this.zoom(factor);
    return factor !== undefined;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || (event.key === "Enter" && this.canvas.matches(".pointed"))) return;
    if (arrow) this.canvas.classList.remove("pointed");
    if (arrow) this.#pan(arrow[0] * (event.shiftKey ? 4 : 40), arrow[1] * (event.shiftKey ? 4 : 40));
    else if (event.key === "Enter" && this.#play.paints?.()) this.#play.stroke?.([this.#centre]);
    else if (event.key === "Enter") this.#play.tap?.(this.#centre, event.shiftKey);
    else if (!this.zoomBy(event.key)) return;
    event.preventDefault();
    this.#hover(this.#centre);
  }
}
