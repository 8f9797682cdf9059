// Putting the editor together.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId } from "./dom.js";
import { setUpFiles } from "./files.js";
import { setUpPractice, showRules } from "./practice.js";
import { followScene } from "./results.js";
import { Work } from "./work.js";

const work = new Work(await ask("initial"));
const board = new Board(work);

function travel(way) {
  const { name } = work;
  if (way === "undo" && board.shown.draft.length) return board.show({ draft: board.shown.draft.slice(0, -1) });
  board.shown.selection = null;
  work[way]();
  if (work.name !== name) board.fit();
}

function showControls() {
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  if (document.activeElement !== byId("title")) byId("title").value = work.scene.planner.title ?? "";
}

const clicks = {
  done: () => board.finishShape(),
  delete: () => board.deleteSelection(),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  "zoom-in": () => board.zoom(1.4),
  "zoom-out": () => board.zoom(1 / 1.4),
  fit: () => board.fit(),
};
for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
for (const button of document.querySelectorAll("[data-tool]")) button.onclick = () => board.use(button.dataset.tool);
byId("title").onchange = ({ target }) => {
  work.scene.planner.title = target.value.trim() || undefined;
  work.commit();
};
addEventListener("pagehide", () => document.activeElement === byId("title") && byId("title").onchange({ target: byId("title") }));

const keys = {
  Delete: clicks.delete,
  Backspace: clicks.delete,
  Enter: clicks.done,
  Escape: () => board.use("move"),
  ArrowLeft: () => board.nudge(-1, 0),
  ArrowRight: () => board.nudge(1, 0),
  ArrowUp: () => board.nudge(0, 1),
  ArrowDown: () => board.nudge(0, -1),
};
document.onkeydown = (event) => {
  if (work.practising || event.target.matches("input:not([type]), select")) return;
  const shortcuts = { z: event.shiftKey ? clicks.redo : clicks.undo, y: clicks.redo };
  const action = event.ctrlKey || event.metaKey ? shortcuts[event.key.toLowerCase()] : keys[event.key];
  if (!action || (event.key === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  action();
};

work.addEventListener("change", showControls);
setUpPractice(work, board);
followScene(work, board, showRules);
await setUpFiles(work, board);
