// Editing a GeoJSON document in place, so that whatever else it holds is kept.

const ROLES = { goal: "finish", end: "finish", wall: "obstacle" };

export const blank = () => ({
  type: "FeatureCollection",
  planner: { version: 1, coordinates: "planar", unit: "cm" },
  features: [feature("start", "Point", [0.5, 5.5]), feature("finish", "Point", [16, 5.5])],
});

export const feature = (role, type, coordinates) => ({ type: "Feature", properties: { role }, geometry: { type, coordinates } });

export const keyFor = (object, word) => Object.keys(object ?? {}).find((key) => key.trim().toLowerCase() === word) ?? word;

function roleOf({ properties }) {
  const word = String(properties?.[keyFor(properties, "role")] ?? "").trim().toLowerCase();
  return Object.hasOwn(ROLES, word) ? ROLES[word] : word;
}

const isClosed = (ring) => ring.length > 3 && ring[0][0] === ring.at(-1)[0] && ring[0][1] === ring.at(-1)[1];

/** One point, line or polygon. `owner` and `index` say which list to take it out of. */
class Part {
  constructor(feature, type, coordinates, owner, index, firstLabel) {
    Object.assign(this, { feature, type, owner, index, firstLabel, role: roleOf(feature) });
    this.rings = { Point: [[coordinates]], LineString: [coordinates], Polygon: coordinates }[type];
    this.loops = type === "Polygon" || this.role === "boundary";
    this.sizes = this.rings.map((ring) => ring.length - (this.loops && isClosed(ring)));
    this.labelCount = type === "Point" ? 0 : this.sizes.reduce((a, b) => a + b);
  }

  corners(ring) {
    return this.rings[ring].slice(0, this.sizes[ring]);
  }

  /** Any elevation stays, and a closed ring stays closed. */
  move(ring, i, [x, y]) {
    const points = this.rings[ring];
    points[i].splice(0, 2, x, y);
    if (i === 0 && points.length > this.sizes[ring]) points.at(-1).splice(0, 2, x, y);
  }

  insert(ring, i, point) {
    this.rings[ring].splice(i, 0, [...point, ...this.rings[ring][0].slice(2)]);
    this.#spliceLabels(this.#offset(ring) + i, 0, null);
  }

  /** Returns false if too few corners would be left. */
  removeCorner(ring, i) {
    if (this.sizes[ring] <= (this.loops ? 3 : 2)) return false;
    const points = this.rings[ring];
    if (i === 0 && points.length > this.sizes[ring]) points[points.length - 1] = [...points[1]];
    points.splice(i, 1);
    this.#spliceLabels(this.#offset(ring) + i, 1);
    return true;
  }

  remove(scene) {
    this.#spliceLabels(0, this.labelCount);
    this.owner?.splice(this.index, 1);
    if (!this.owner || !partsOf({ features: [this.feature] }).length) {
      scene.features.splice(scene.features.indexOf(this.feature), 1);
    }
  }

  #offset(ring) {
    return this.sizes.slice(0, ring).reduce((a, b) => a + b, 0);
  }

  #spliceLabels(at, count, ...added) {
    const { properties } = this.feature;
    const key = keyFor(properties, "labels");
    const given = properties?.[key];
    const labels = typeof given === "string" && given.includes(",") ? given.split(",") : given;
    if (!Array.isArray(labels)) return;
    const repeatsFirst = !this.owner && labels.length === this.labelCount + 1;
    properties[key] = labels.slice(0, labels.length - repeatsFirst).toSpliced(this.firstLabel + at, count, ...added);
  }
}

export function partsOf(scene) {
  const parts = [];
  for (const feature of scene.features) {
    let labels = 0;
    const add = (type, coordinates, owner, index) => {
      if (!coordinates.length) return;
      parts.push(new Part(feature, type, coordinates, owner, index, labels));
      labels += parts.at(-1).labelCount;
    };
    const visit = (geometry, index, owner) => {
      if (!geometry) return;
      if (geometry.type === "GeometryCollection") geometry.geometries.forEach(visit);
      else if (!geometry.type.startsWith("Multi")) add(geometry.type, geometry.coordinates, owner, index);
      else geometry.coordinates.forEach((one, i, all) => add(geometry.type.slice(5), one, all, i));
    };
    visit(feature.geometry);
  }
  return parts;
}
