// The path, the table and the review, kept up with the scene as it changes.

import { ask, coalesced } from "./api.js";
import { byId, html, sentence } from "./dom.js";

const JOINED = ["close sight line", "inconsistent", "several shortest paths"];
const STILL = 250; // milliseconds without a change before the slower review is asked for

const forThePage = (message) =>
  message.replace(", or solve with `snap=True`", "").replace(/give `(start|finish)=.*/, "place it with the Start or Finish tool");

export function followScene(work, board, onAnalysis) {
  let timer;
  const lights = (points, joined) => {
    const [on, off] = [{ points, joined }, null].map((lit) => () => board.show({ lit }));
    return { tabindex: 0, pointerenter: on, focus: on, pointerleave: off, blur: off };
  };

  function showRows(rows) {
    byId("rows").replaceChildren(...rows.map(({ cells, crossed_out }, i) => {
      const [point, ...rest] = cells.map((cell) => (crossed_out ? html("del", {}, cell) : cell));
      const first = cells[1] === rows[i - 1]?.cells[1] ? "" : "first";
      return html("tr", { class: first, ...lights([cells[1], cells[0]], true) },
        html("th", { scope: "row" }, point), ...rest.map((cell) => html("td", {}, cell)));
    }));
  }

  function showFindings(verdict, found) {
    const findings = found.map((finding) => ({ ...finding, joined: JOINED.includes(finding.kind) }));
    byId("verdict").textContent = verdict;
    byId("findings").replaceChildren(...findings.map(({ message, points, joined }) => html("li", lights(points, joined), message)));
    board.show({ findings: work.practising ? [] : findings });
  }

  function dropHeuristic() {
    delete work.scene.planner.rules?.heuristic;
    work.commit();
  }

  const review = coalesced(async () => {
    const { text } = work;
    const told = await ask("review", text).catch((error) => ({ error: sentence(error.message), findings: [] }));
    const verdict = told.passed ? "Passed: ready to hand out." : "Keep these only if they are the lesson:";
    if (text === work.text) showFindings(told.error ?? verdict, told.findings);
  });

  const analyse = coalesced(async () => {
    const { text } = work;
    const found = await ask("analyse", text).catch((error) => ({ error: error.message, path: [], points: [], rows: [] }));
    const length = found.length == null ? "No path joins Start to Finish."
      : `Shortest path: ${Number(found.length.toPrecision(6))} ${found.unit ?? ""}`;
    byId("answer").textContent = found.error ? sentence(forThePage(found.error)) : length;
    const stale = found.note?.includes("heuristic") ? [" ", html("button", { click: dropHeuristic }, "Use the straight line")] : [];
    byId("note").replaceChildren(found.note ?? "", ...stale);
    showRows(found.rows);
    board.shown.path = work.practising ? [] : found.path;
    board.shown.points = found.points;
    showFindings(found.rows.length ? "Checking…" : "Nothing to review.", []);
    onAnalysis(found);
    clearTimeout(timer);
    if (found.rows.length && !work.practising) timer = setTimeout(review, STILL);
  });

  work.addEventListener("change", analyse);
  analyse();
}
