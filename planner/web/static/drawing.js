// Drawing the scene, the path and the findings. What can be dragged carries `data-grab`.

import { svg } from "./dom.js";
import { partsOf } from "./scene.js";

const MOST_HANDLES = 400;

/** `shown` holds the selection, the shape being drawn, the server's answers and what is lit. */
export function draw(view, scene, shown) {
  const line = (points, closed) => `M${points.map((point) => view.toPixels(point).map((v) => v.toFixed(1))).join(" ")}${closed ? "Z" : ""}`;
  const stroke = (kind, points) => (points.length ? [svg("path", { class: kind, d: line(points) })] : []);
  const disc = (point, r, attributes) => {
    const [cx, cy] = view.toPixels(point);
    return svg("circle", { cx, cy, r, ...attributes });
  };
  const handle = (point, kind, r, grab) => [disc(point, r, { class: kind }), disc(point, r + 7, { class: "target", "data-grab": grab })];
  const at = new Map(shown.points.map(({ name, at }) => [name, at]));
  const places = (names) => names.filter((name) => at.has(name)).map((name) => at.get(name));
  const [shapes, ends, handles] = [[], [], []];

  partsOf(scene).forEach((part, number) => {
    const selected = shown.selection?.part === number;
    if (part.type === "Point") {
      ends.push(...endMark(view, part, selected), disc(part.rings[0][0], 16, { class: "target", "data-grab": `${number} 0 0` }));
      return;
    }
    const d = part.rings.map((ring) => line(ring, part.loops)).join("");
    const kind = part.role === "boundary" ? "boundary" : part.loops ? "obstacle" : "wall";
    if (kind !== "obstacle") shapes.push(svg("path", { class: "reach", d, "data-grab": number }));
    shapes.push(svg("path", { class: `${kind} ${selected ? "selected" : ""}`, d, "data-grab": number }));
    if (!selected) return;
    const inView = (point) => view.toPixels(point).every((value, axis) => value > -20 && value < view.size[axis] + 20);
    const own = part.rings.flatMap((_, ring) => part.corners(ring).flatMap((point, i, all) => {
      if (!inView(point)) return [];
      const chosen = shown.selection.ring === ring && shown.selection.corner === i;
      const next = all[i + 1] ?? (part.loops ? all[0] : point);
      const roomy = Math.hypot(point[0] - next[0], point[1] - next[1]) * view.scale > 50;
      const middle = [(point[0] + next[0]) / 2, (point[1] + next[1]) / 2];
      return [() => [
        ...(roomy ? handle(middle, "middle", 3.5, `${number} ${ring} ${i + 1} new`) : []),
        ...handle(point, chosen ? "corner chosen" : "corner", 5, `${number} ${ring} ${i}`),
      ]];
    }));
    if (own.length <= MOST_HANDLES) handles.push(...own.flatMap((make) => make()));
  });

  const marked = (kind, names, joined) => (joined ? stroke(kind, places(names)) : places(names).map((point) => disc(point, 11, { class: kind })));
  view.element.replaceChildren(
    grid(view),
    ...shapes,
    ...stroke("route", shown.path),
    ...shown.findings.flatMap(({ points, joined }) => marked("finding", points, joined)),
    ...(shown.lit ? marked("lit", shown.lit.points, shown.lit.joined) : []),
    ...shown.points.map((point) => letter(view, point)),
    ...handles,
    ...ends,
    ...stroke("draft", shown.draft.length ? [...shown.draft, shown.pointer ?? shown.draft[0]] : []),
    ...shown.draft.map((point) => disc(point, 4, { class: "corner" })),
  );
}

function grid(view) {
  const [width, height] = view.size;
  const origin = view.toPixels(view.rounded(view.centre, true));
  const steps = [view.spacing * view.scale * view.across, view.spacing * view.scale];
  let d = "";
  for (let x = origin[0] % steps[0]; x < width; x += steps[0]) d += `M${x} 0V${height}`;
  for (let y = origin[1] % steps[1]; y < height; y += steps[1]) d += `M0 ${y}H${width}`;
  return svg("path", { class: "grid", d });
}

function endMark(view, part, selected) {
  const [cx, cy] = view.toPixels(part.rings[0][0]);
  const kind = selected ? "end selected" : "end";
  if (part.role === "start") return [svg("path", { class: kind, d: `M${cx - 6} ${cy - 6}l12 12m0 -12l-12 12` })];
  const dot = svg("circle", { cx, cy, r: 2.5 });
  return part.role === "finish" ? [svg("circle", { class: kind, cx, cy, r: 7 }), dot] : [dot];
}

function letter(view, { name, at, angle }) {
  const [x, y] = view.toPixels(at);
  const reach = name.length > 2 ? 19 : view.size[0] < 600 ? 9 : 13;
  const up = /^(Start|Finish)/.test(name) ? 1 : view.up;
  return svg("text", { class: "letter", x: x + (reach + 3 * (name.length - 1)) * Math.cos(angle), y: y - reach * up * Math.sin(angle) }, name);
}
