// Practice: the student fills in the table, and the server's marker checks it.

import { ask } from "./api.js";
import { byId, html, say, sentence } from "./dom.js";

const COLUMNS = ["point", "from", "g", "h", "f", "crossed_out"];
const isFilled = (entry) => entry.slice(0, 5).some((cell) => cell.trim());

export function setUpPractice(work, board) {
  let picked = null;

  function rowFor(entry, number) {
    const inputs = COLUMNS.map((column, i) => {
      const box = column === "crossed_out";
      const input = html("input", {
        "aria-label": `Row ${number + 1}, ${column.replace("_", " ")}`,
        ...(box ? { type: "checkbox" } : { maxlength: 200, autocomplete: "off", inputmode: i > 1 ? "decimal" : "text" }),
        input: () => {
          entry[i] = box ? (input.checked ? "yes" : "") : input.value;
          work.save();
          grow();
        },
      });
      input[box ? "checked" : "value"] = entry[i];
      return html("td", {}, input);
    });
    return html("tr", {}, html("th", { scope: "row" }, `${number + 1}`), ...inputs);
  }

  /** There are always spare rows, however many the answer needs. */
  function grow() {
    if (!work.entries.length) work.entries.push(["Start", "", "0", "", "", ""]);
    while (work.entries.length < work.entries.findLastIndex(isFilled) + 5) work.entries.push(COLUMNS.map(() => ""));
    const shown = byId("entries").rows.length;
    byId("entries").append(...work.entries.slice(shown).map((entry, i) => rowFor(entry, shown + i)));
  }

  function refill() {
    byId("entries").replaceChildren();
    grow();
  }

  function report(score, mistakes) {
    byId("score").textContent = score;
    byId("mistakes").replaceChildren(...mistakes.map(({ row, message }) => html("li", {}, row ? `Row ${row}: ${message}` : message)));
    [...byId("entries").rows].forEach((tr, i) => tr.classList.toggle("wrong", mistakes.some(({ row }) => row === i + 1)));
  }

  byId("check").onclick = async () => {
    const numbers = work.entries.flatMap((entry, i) => (isFilled(entry) ? [i + 1] : []));
    const rows = [COLUMNS, ...work.entries.filter(isFilled)];
    const table = rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
    try {
      const { score, mistakes, check_by_hand: doubt } = await ask("mark", JSON.stringify({ scene: work.text, table }));
      if (doubt) return report(`No score: ${doubt}.`, []);
      const told = mistakes.length ? `Score: ${Math.floor(100 * score)}%` : "Score: 100%. No mistakes.";
      report(told, mistakes.map((mistake) => ({ ...mistake, row: numbers[mistake.row - 1] })));
    } catch (error) {
      report(sentence(error.message), []);
    }
  };

  byId("clear").onclick = () => say("this clears your whole table", {
    "Clear it": () => {
      work.entries = [];
      refill();
      work.save();
      report("", []);
    },
  });

  board.addEventListener("pick", async ({ detail: name }) => {
    const from = picked;
    picked = from ? null : name;
    board.show({ lit: { points: from ? [from, name] : [name], joined: Boolean(from) } });
    byId("measured").textContent = `From ${from ?? name} to…`;
    if (!from) return;
    const length = await ask("measure", work.text, { from, to: name }).catch((error) => error.message);
    byId("measured").textContent = `${from} to ${name}: ${length}`;
  });

  function setMode(practising) {
    work.practising = practising;
    document.body.classList.toggle("practice", practising);
    byId("practise").setAttribute("aria-pressed", practising);
    board.use(practising ? "measure" : "move");
    board.show({ path: [], findings: [], lit: (picked = null) });
    work.save();
    work.changing();
  }

  byId("practise").onclick = () => (say(""), setMode(!work.practising));
  work.addEventListener("load", refill);
  grow();
  setMode(work.practising);
}

export function showRules({ rules = [], points, h_given, error, note }) {
  const given = h_given ? [["Heuristic h.", points.map(({ name, h }) => `${name}: ${h}`).join(", ")]] : [];
  byId("rules").replaceChildren(...[...rules, ...given].map(([heading, text]) => html("p", {}, html("b", {}, heading), ` ${text}`)));
  if (error ?? note) byId("score").textContent = sentence(error ?? note);
}
