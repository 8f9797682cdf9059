// The drawing board: its tools, its selection, and what they do to the scene.
//
// Events: "pick" with a lettered point's name, and "placed" when an end has been put down.

import { byId, say } from "./dom.js";
import { paint } from "./painting.js";
import { add, partsOf } from "./scene.js";
import { apart, Viewport } from "./viewport.js";

const PLACING_KEYS = "The arrow keys move the cross, and Enter puts it down.";
const DRAWING_KEYS = "The arrow keys move the cross. Space adds a point, Enter ends the shape, and Escape drops it.";
const HINTS = {
  move: ["Drag a shape or an end. Select a shape to change its corners.", "Tab selects the next shape. The arrow keys pan, and + and − zoom."],
  polygon: ["Click each corner, then the first one again, or Done.", DRAWING_KEYS],
  wall: ["Click each point of the wall, then the last one again, or Done.", DRAWING_KEYS],
  start: ["Click where Start goes.", PLACING_KEYS],
  finish: ["Click where Finish goes.", PLACING_KEYS],
  measure: ["Click two points to measure between them.", "Measure with the two lists. The arrow keys pan, and + and − zoom."],
};
const FEWEST = { polygon: 3, wall: 2 };
const NEAR = 10; // pixels

export class Board extends EventTarget {
  shown = { selection: null, cursor: null, path: [], found: [], points: [], findings: [], lit: null };
  byKeyboard = false;
  #dropped = null; // the shape that was just given up

  constructor(work) {
    super();
    this.work = work;
    this.view = new Viewport(byId("canvas"));
    new ResizeObserver(() => (this.view.isFitted ? this.fit() : (this.view.measure(), this.show()))).observe(byId("frame"));
    work.addEventListener("change", () => this.show());
    work.addEventListener("travel", () => (this.shown.selection = null));
    work.addEventListener("commit", () => (this.#dropped = null));
    work.addEventListener("open", () => this.reset());
    this.reset();
  }

  get draft() {
    return this.work.drawing.draft?.points ?? [];
  }

  set draft(points) {
    const tool = this.tool in FEWEST ? this.tool : this.work.drawing.draft?.tool;
    this.work.drawing.draft = points.length ? { tool, points } : null;
    this.work.save();
    this.show();
  }

  get selected() {
    return this.shown.selection && partsOf(this.work.scene)[this.shown.selection.part];
  }

  /** Take up a drawing where it was left. */
  reset() {
    this.shown.selection = null;
    this.view.fit(this.work.scene);
    this.#hold(this.work.practising ? "measure" : (this.work.drawing.draft?.tool ?? "move"));
  }

  show(changes = {}) {
    Object.assign(this.shown, changes);
    const crowded = paint(this.view, this.work, this.shown);
    const hint = (this.byKeyboard && this.#aboutTheSelection()) || HINTS[this.tool][Number(this.byKeyboard)];
    if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
    byId("done").disabled = !this.draft.length;
    byId("delete").disabled = !this.shown.selection;
    byId("undo").disabled = !(this.work.canUndo || this.draft.length || this.#dropped);
    byId("redo").disabled = !this.work.canRedo;
    const grid = this.work.drawing.picture ? "" : `Grid ${this.view.spacing}${this.view.unit}`;
    byId("spacing").textContent = crowded ? `Zoom in for ${crowded} more letter${crowded > 1 ? "s" : ""}` : grid;
  }

  #aboutTheSelection() {
    const { selected: part, shown: { selection } } = this;
    if (!part) return "";
    const at = `(${part.rings[selection.ring ?? 0][selection.corner ?? 0].slice(0, 2).join(", ")})`;
    if (part.type === "Point") return `The ${part.kind} at ${at}. The arrow keys move it, and Tab goes on.`;
    if (selection.corner === undefined) return `The ${part.kind} from ${at}. The arrow keys move it, Enter goes to its corners, and Tab goes on.`;
    return `The corner at ${at}. The arrow keys move it, Tab goes to the next, Enter adds one, and Escape leaves.`;
  }

  /** A shape that is being drawn is ended if it can be, and otherwise waits. */
  use(tool) {
    if (tool !== this.tool && this.draft.length >= FEWEST[this.work.drawing.draft?.tool]) this.finishShape();
    this.#hold(tool);
  }

  #hold(tool) {
    this.tool = tool;
    for (const button of document.querySelectorAll("[data-tool]")) button.setAttribute("aria-pressed", button.dataset.tool === tool);
    this.view.element.classList.toggle("drawing", tool !== "move");
    if (tool in FEWEST && this.draft.length) this.work.drawing.draft.tool = tool;
    this.show({ selection: null, cursor: null });
  }

  fit() {
    this.view.fit(this.work.scene);
    this.show();
  }

  zoom(factor, about = this.view.size.map((side) => side / 2)) {
    this.view.shift(about, about, factor);
    this.show();
  }

  dropShape() {
    if (!this.draft.length) return;
    this.#dropped = this.work.drawing.draft;
    this.draft = [];
  }

  /** Take back the last point drawn, the dropping of a shape, or else the last change. */
  undo() {
    const dropped = this.#dropped;
    this.#dropped = null;
    if (this.draft.length) this.draft = this.draft.slice(0, -1);
    else if (!dropped) this.work.travel(-1);
    else {
      this.#hold(dropped.tool);
      this.draft = dropped.points;
    }
  }

  finishShape() {
    if (!this.draft.length) return;
    const { tool, points } = this.work.drawing.draft;
    if (points.length < FEWEST[tool]) return say(`a ${tool} needs at least ${FEWEST[tool]} points`);
    if (tool === "polygon") add(this.work.scene, "obstacle", "Polygon", [[...points, [...points[0]]]]);
    else add(this.work.scene, "obstacle", "LineString", points);
    this.work.drawing.draft = null;
    this.#hold("move");
    this.work.commit();
  }

  deleteSelection() {
    const { selected: part, shown: { selection } } = this;
    if (!part) return;
    if (selection.corner === undefined || part.type === "Point") part.remove(this.work.scene);
    else if (!part.removeCorner(selection.ring, selection.corner)) {
      const whole = () => (this.show({ selection: { part: selection.part } }), this.deleteSelection());
      return say("this shape would have too few corners left", { "Delete the whole shape": whole });
    }
    this.shown.selection = null;
    this.work.commit();
  }

  /** Put a corner in the middle of the edge that leads to the one selected, and select that. */
  insertCorner() {
    const { selected: part, shown: { selection: { ring, corner } } } = this;
    const [a, b] = [corner - 1, corner % part.sizes[ring]].map((i) => part.rings[ring][i]);
    part.insert(ring, corner, Viewport.sum(a, b).map((value) => value / 2));
  }

  /** A function that puts the selection at an offset from where it is now. */
  mover() {
    const { selected: part, shown: { selection: { ring: onlyRing, corner } } } = this;
    const before = structuredClone(part.rings.map((_, ring) => part.corners(ring)));
    return (offset) => before.forEach((points, ring) => points.forEach((point, i) => {
      if (corner === undefined || (ring === onlyRing && i === corner)) part.move(ring, i, Viewport.sum(point, offset));
    }));
  }

  /** A picture's corridors do not follow the grid. */
  get snaps() {
    return byId("snap").checked && !this.work.drawing.picture;
  }

  /** With snapping, another shape's corner is preferred to the grid, so that shapes can touch. */
  spotAt(pixel) {
    const others = this.snaps ? partsOf(this.work.scene).filter((_, i) => i !== this.shown.selection?.part) : [];
    const corner = others.flatMap((part) => part.rings.flat()).find((point) => apart(this.view.toPixels(point), pixel) < 6);
    return corner?.slice(0, 2) ?? this.view.rounded(this.view.toScene(pixel), this.snaps);
  }

  click(pixel) {
    const { tool, draft, shown: { points } } = this;
    const away = (point) => apart(this.view.toPixels(point), pixel);
    if (tool === "move") return this.show({ selection: null });
    if (tool === "measure") {
      const [nearest] = points.toSorted((a, b) => away(a.at) - away(b.at));
      return nearest && away(nearest.at) < 3 * NEAR && this.dispatchEvent(new CustomEvent("pick", { detail: nearest.name }));
    }
    const spot = this.spotAt(pixel);
    if (!(tool in FEWEST)) return this.#placeEnd(tool, spot);
    const closing = draft.length ? [draft.at(-1), ...(tool === "polygon" ? [draft[0]] : [])] : [];
    if (closing.some((point) => !apart(point, spot) || (away(point) < NEAR && !this.byKeyboard))) return this.finishShape();
    this.draft = [...draft, spot];
  }

  #placeEnd(role, spot) {
    const endCalled = (name) => partsOf(this.work.scene).find((part) => part.role === name);
    if (endCalled(role)) endCalled(role).move(0, 0, spot);
    else add(this.work.scene, role, "Point", spot);
    this.#hold(["start", "finish"].find((name) => !endCalled(name)) ?? "move");
    this.work.commit();
    this.dispatchEvent(new Event("placed"));
  }
}
