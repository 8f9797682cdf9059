// Carrying over version 1 of the storage: one history for each starting scene, in localStorage.

import { problemOf } from "./scene.js";
import { listing, newDrawing, read, write } from "./storage.js";

const COLUMNS = ["point", "from", "g", "h", "f", "crossed_out"];

/** A history ran through several drawings, and its states bear their names. */
function converted(key, { past, present, future, entries, practising }) {
  const desk = { key, practising };
  const drawings = [];
  [...past, present, ...future.toReversed()].forEach((state, i) => {
    const { scene, name } = JSON.parse(state);
    if (drawings.at(-1)?.name === name) drawings.at(-1).states.push(JSON.stringify(scene));
    else drawings.push(newDrawing(name, JSON.stringify(scene)));
    const drawing = drawings.at(-1);
    drawing.listing = listing(drawing, scene.planner.title);
    if (i <= past.length) drawing.place = drawing.states.length - 1;
    if (i !== past.length) return;
    desk.at = drawings.length - 1;
    drawing.tables[problemOf(scene)] = entries.map((cells) => Object.fromEntries(COLUMNS.map((column, k) => [column, cells[k]])));
  });
  return { desk: { ...desk, trail: drawings.map(({ id }) => id) }, drawings };
}

/** Returns what was carried over just now. The old storage is left as it is. */
export async function migrate() {
  const carried = [];
  for (const [item, text] of Object.entries(localStorage)) {
    const key = item.match(/^planner (\w+)$/)?.[1];
    if (!key || (await read("desks", key))) continue;
    try {
      carried.push(converted(key, JSON.parse(text)));
      await write(carried.at(-1).desk, carried.at(-1).drawings);
    } catch (error) {
      console.warn(`${item} was not carried over, and will be tried again`, error);
    }
  }
  return carried;
}
