// The drawing board: its tools, and what the pointer and the keys do on it.

import { byId, say } from "./dom.js";
import { draw } from "./drawing.js";
import { feature, partsOf } from "./scene.js";
import { Viewport } from "./viewport.js";

const HINTS = {
  move: "Drag a shape, Start or Finish. Select a shape to drag, add or delete its corners. Drag the paper to pan.",
  polygon: "Click each corner, then the first one again, or Done. Escape cancels.",
  wall: "Click each point of the wall, then the last one again, or Done. Escape cancels.",
  start: "Click where Start goes.",
  finish: "Click where Finish goes.",
  measure: "Click two points to measure between them. Drag to pan.",
};
const NEAR = 10; // pixels
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Board extends EventTarget {
  #pointers = new Map();
  #drag = null;

  constructor(work) {
    super();
    this.work = work;
    this.view = new Viewport(byId("canvas"));
    this.shown = { selection: null, draft: [], pointer: null, path: [], points: [], findings: [], lit: null };
    const { element } = this.view;
    element.onpointerdown = (event) => this.#press(event);
    element.onpointermove = (event) => this.#move(event);
    element.onpointerup = element.onpointercancel = (event) => this.#release(event);
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), this.#pixel(event));
    }, { passive: false });
    new ResizeObserver(() => (this.view.measure(), this.show())).observe(element.parentElement);
    work.addEventListener("change", () => this.show());
    work.addEventListener("load", () => (this.shown.selection = null));
    this.fit();
    this.use("move");
  }

  show(changes = {}) {
    Object.assign(this.shown, changes);
    draw(this.view, this.work.scene, this.shown);
    byId("done").disabled = !this.shown.draft.length;
    byId("delete").disabled = !this.shown.selection;
    byId("spacing").textContent = `Grid ${this.view.spacing} ${this.work.scene.planner.unit ?? ""}`;
  }

  use(tool) {
    this.tool = tool;
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
    this.view.element.classList.toggle("drawing", tool !== "move");
    byId("hint").textContent = HINTS[tool];
    this.show({ draft: [], selection: null });
  }

  fit() {
    this.view.measure();
    this.view.fit(this.work.scene);
    this.show();
  }

  zoom(factor, about = this.view.size.map((side) => side / 2)) {
    this.view.shift(about, about, factor);
    this.show();
  }

  finishShape() {
    const { draft } = this.shown;
    const polygon = this.tool === "polygon";
    if (!draft.length) return;
    if (draft.length < (polygon ? 3 : 2)) return say(polygon ? "a polygon needs at least three corners" : "a wall needs at least two points");
    this.work.scene.features.push(
      polygon ? feature("obstacle", "Polygon", [[...draft, [...draft[0]]]]) : feature("obstacle", "LineString", draft));
    say("");
    this.use("move");
    this.work.commit();
  }

  deleteSelection() {
    const { selection } = this.shown;
    if (!selection) return;
    const part = partsOf(this.work.scene)[selection.part];
    if (selection.corner === undefined || !part.removeCorner(selection.ring, selection.corner)) part.remove(this.work.scene);
    this.shown.selection = null;
    this.work.commit();
  }

  nudge(across, up) {
    if (!this.shown.selection) return;
    const step = byId("snap").checked ? this.view.spacing : this.view.spacing / 5;
    this.#mover()([across * step, up * step * this.view.up]);
    this.work.commit();
  }

  /** A function that puts the selection at an offset from where it is now. */
  #mover() {
    const { part: number, ring: onlyRing, corner } = this.shown.selection;
    const part = partsOf(this.work.scene)[number];
    const before = structuredClone(part.rings.map((_, ring) => part.corners(ring)));
    return (offset) => before.forEach((points, ring) => points.forEach((point, i) => {
      if (corner === undefined || (ring === onlyRing && i === corner)) part.move(ring, i, Viewport.sum(point, offset));
    }));
  }

  #pixel(event) {
    const { left, top } = this.view.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** With snapping, another shape's corner is preferred to the grid, so that shapes can touch. */
  #spot(pixel) {
    const snap = byId("snap").checked;
    const others = snap ? partsOf(this.work.scene).filter((_, i) => i !== this.shown.selection?.part) : [];
    const corner = others.flatMap((part) => part.rings.flat()).find((point) => apart(this.view.toPixels(point), pixel) < 6);
    return corner?.slice(0, 2) ?? this.view.rounded(this.view.toScene(pixel), snap);
  }

  #press(event) {
    if (event.button === 2) return;
    const pixel = this.#pixel(event);
    const grab = event.button === 0 && this.tool === "move" && event.target.dataset.grab;
    this.view.element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixel);
    if (this.#pointers.size > 1) {
      this.#drag = { moved: true }; // a second finger turns any drag into a pinch
      return this.work.cancel();
    }
    this.#drag = { from: pixel, moved: false };
    if (!grab) return;
    const [part, ring, corner] = grab.split(" ").map(Number);
    this.shown.selection = { part, ring, corner };
    const held = partsOf(this.work.scene)[part];
    if (grab.endsWith("new")) {
      const [a, b] = [corner - 1, corner % held.sizes[ring]].map((i) => held.rings[ring][i]);
      held.insert(ring, corner, Viewport.sum(a, b).map((value) => value / 2));
    }
    Object.assign(this.#drag, { put: this.#mover(), origin: held.rings[ring]?.[corner].slice(0, 2) });
    this.show();
  }

  #move(event) {
    const [pixel, before, drag] = [this.#pixel(event), this.#pointers.get(event.pointerId), this.#drag];
    if (!before) return this.shown.draft.length && this.show({ pointer: this.#spot(pixel) });
    if (!drag.moved && apart(pixel, drag.from) < 4) return;
    drag.moved = true;
    this.#pointers.set(event.pointerId, pixel);
    if (drag.put) {
      const [from, to] = drag.origin ? [drag.origin, this.#spot(pixel)] : [drag.from, pixel].map((p) => this.view.toScene(p));
      const offset = [to[0] - from[0], to[1] - from[1]];
      drag.put(drag.origin ? offset : this.view.rounded(offset, byId("snap").checked));
      return this.work.changing();
    }
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const middle = (point) => point.map((value, axis) => (value + other[axis]) / 2);
    if (other) this.view.shift(middle(before), middle(pixel), apart(pixel, other) / (apart(before, other) || 1));
    else this.view.shift(before, pixel);
    this.show();
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    if (this.#drag.put) this.work.commit();
    else if (!this.#drag.moved && event.type === "pointerup") this.#click(this.#drag.from);
  }

  #click(pixel) {
    const { tool, work, shown: { draft, points } } = this;
    const away = (point) => apart(this.view.toPixels(point), pixel);
    if (tool === "move") return this.show({ selection: null });
    if (tool === "measure") {
      const [nearest] = points.toSorted((a, b) => away(a.at) - away(b.at));
      return nearest && away(nearest.at) < 3 * NEAR && this.dispatchEvent(new CustomEvent("pick", { detail: nearest.name }));
    }
    const spot = this.#spot(pixel);
    if (tool === "start" || tool === "finish") {
      const end = partsOf(work.scene).find((part) => part.role === tool);
      if (end) end.move(0, 0, spot);
      else work.scene.features.push(feature(tool, "Point", spot));
      this.use("move");
      return work.commit();
    }
    const last = draft.length ? [draft.at(-1), ...(tool === "polygon" ? [draft[0]] : [])] : [];
    if (last.some((point) => away(point) < NEAR || !apart(point, spot))) return this.finishShape();
    this.show({ draft: [...draft, spot], pointer: spot });
  }
}
