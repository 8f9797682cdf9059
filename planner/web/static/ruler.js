// Measuring between two lettered points, chosen on the board or from two lists.

import { ask } from "./api.js";
import { byId, html } from "./dom.js";

/** Returns a function that takes the points that can be measured between. */
export function setUpRuler(work, board) {
  const [from, to] = ["from", "to"].map(byId);

  async function measure() {
    const points = [from.value, to.value].filter(Boolean);
    byId("measured").textContent = "";
    board.show({ lit: { points, joined: points.length === 2 ? 2 : 0 } });
    if (points.length < 2) return;
    const { lit } = board.shown;
    const told = await ask("measure", work.text, { from: from.value, to: to.value }).then((length) => ({ length }), ({ message }) => ({ message }));
    if (board.shown.lit !== lit) return;
    byId("measured").textContent = told.length ?? told.message;
    board.show({ lit: { ...lit, length: told.length } });
  }

  from.onchange = to.onchange = measure;
  board.addEventListener("pick", ({ detail: name }) => {
    [from.value, to.value] = from.value && !to.value ? [from.value, name] : [name, ""];
    measure();
  });
  return (points) => {
    for (const list of [from, to]) list.replaceChildren(html("option"), ...points.map(({ name }) => html("option", { value: name }, name)));
    byId("measured").textContent = "";
  };
}
