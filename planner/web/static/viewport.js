// Between the scene's coordinates and pixels.

import { partsOf } from "./scene.js";

const METRES_IN_A_DEGREE = 111_200;
const tidy = (value) => Number(value.toPrecision(14));
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Viewport {
  constructor(element) {
    Object.assign(this, { element, centre: [0, 0], scale: 1, across: 1, up: 1 });
    this.measure();
  }

  measure() {
    const { width, height } = this.element.getBoundingClientRect();
    this.size = [width, height];
  }

  fit(scene) {
    this.measure();
    const points = partsOf(scene).flatMap((part) => part.rings.flat());
    const [low, high] = [Math.min, Math.max].map((pick) =>
      [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0]?.[axis] ?? 0)));
    const lonlat = scene.planner.coordinates === "lonlat";
    this.centre = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
    this.across = lonlat ? Math.max(0.05, Math.cos((this.centre[1] * Math.PI) / 180)) : 1;
    this.up = scene.planner.y_axis === "down" ? -1 : 1;
    const spans = [(high[0] - low[0]) * this.across, high[1] - low[1]];
    this.scale = 1 / (Math.max(...spans.map((span, axis) => span / Math.max(20, this.size[axis] - 60))) || 0.02);
    // On a map, the scene's unit is that of lengths, and not of the coordinates.
    const unit = scene.planner.coordinates === "planar" ? ` ${scene.planner.unit ?? ""}` : lonlat ? "°" : " map units";
    Object.assign(this, { home: this.scale, isFitted: true, lonlat, unit });
  }

  /** A radius is in metres on the Earth. */
  pixelsIn(radius) {
    return (radius * this.scale) / (this.lonlat ? METRES_IN_A_DEGREE : 1);
  }

  shows(point, margin = 0) {
    return this.toPixels(point).every((value, axis) => value > -margin && value < this.size[axis] + margin);
  }

  /** Pan just enough to bring a point into view. */
  reveal(point) {
    const pixel = this.toPixels(point);
    if (!this.shows(point, -15)) this.shift(pixel, pixel.map((value, axis) => Math.max(30, Math.min(this.size[axis] - 30, value))));
  }

  toPixels([x, y]) {
    const [width, height] = this.size;
    return [width / 2 + (x - this.centre[0]) * this.scale * this.across, height / 2 - (y - this.centre[1]) * this.scale * this.up];
  }

  toScene([x, y]) {
    const [width, height] = this.size;
    return [this.centre[0] + (x - width / 2) / this.scale / this.across, this.centre[1] - (y - height / 2) / this.scale / this.up];
  }

  /** Zoom by a factor, so that what was under one pixel ends up under another. */
  shift(from, to, factor = 1) {
    const held = this.toScene(from);
    this.isFitted = false;
    this.scale = Math.min(Math.max(this.scale * factor, this.home / 100), this.home * 10_000);
    const there = this.toScene(to);
    this.centre = this.centre.map((value, axis) => value + held[axis] - there[axis]);
  }

  /** The grid's spacing: 1, 2 or 5 times a power of ten. */
  get spacing() {
    const least = 14 / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    return tidy([1, 2, 5, 10].find((digit) => digit * power >= least) * power);
  }

  /** The nearest point of the grid; or, without snapping, a point with no needless digits. */
  rounded(point, snap) {
    const step = snap ? this.spacing : 10 ** Math.floor(Math.log10(5 / this.scale));
    return point.map((value) => tidy(Math.round(value / step) * step));
  }

  static sum(a, b) {
    return [0, 1].map((axis) => tidy(Number((a[axis] + b[axis]).toFixed(12))));
  }
}
