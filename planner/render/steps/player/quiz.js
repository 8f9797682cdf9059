// "Try it": the student does each step, and is checked against the record. There is no search here.

const { points, hints } = record;
const kept = history.state ?? {}; // the browser holds this over a reload
const results = new Map(kept.results); // by question: whether it was right at the first try, with no help
let offered = []; // the choices that a tap on the figure can make: { point, button }

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, onclick) => make("button", { type: "button", onclick }, ...[text].flat());
const nameOf = (point) => points[point].name;
const isNumber = (typed, answer) => typed.trim() !== "" && Number(typed.normalize("NFKC").replace(",", ".")) === Number(answer);

function showTally() {
  history.replaceState({ results: [...results], now, isTrying: isTrying() }, "");
  const right = [...results.values()].filter(Boolean).length;
  byId("tally").textContent = results.size ? `${right} of ${results.size} right first time` : "";
}

/** Count a try at a part of this step. `mistake` says what is wrong, if anything is. */
function judge(part, mistake) {
  const question = `${now} ${part}`;
  if (!results.has(question)) results.set(question, !mistake);
  showTally();
  if (mistake) tell(mistake, "wrong");
  return !mistake;
}

function tell(text, kind = "") {
  Object.assign(byId("hint"), { textContent: text, className: kind, scrollTop: 0 });
}

function ask(question, answers, actions, check = null) {
  byId("question").textContent = question;
  byId("answers").replaceChildren(...answers);
  byId("actions").replaceChildren(...(check ? [make("button", { className: "main" }, "Check")] : []), ...actions);
  byId("quiz").onsubmit = (event) => (event.preventDefault(), check?.());
  byId("quiz").querySelector("input, button")?.focus({ preventScroll: true });
  byId("asked").scrollTop = 0;
}

function ring(picked) {
  const circle = ({ at: [x, y] }) => `M${x - 3} ${y}a3 3 0 0 0 6 0a3 3 0 0 0 -6 0`;
  byId("picked").setAttribute("d", picked.map((point) => circle(points[point])).join(""));
}

function askWhichIsTaken() {
  offered = [];
  ring([]);
  if (now === last) return ask(`The search is over: ${byId("tally").textContent || "there was nothing to do"}.`, [], []);
  const { entries, taken } = steps[now + 1].quiz;
  const choose = ({ name, score }) => {
    const isRight = name === taken.name && score === taken.score;
    const mistake = score === taken.score ? `${name} ties with another entry. ${hints.tie}` : `Not ${name}. ${hints.take}`;
    if (judge("take", !isRight && mistake)) askForSuccessors();
  };
  offered = entries.map((entry) => {
    const choice = button([`${entry.name} `, make("span", {}, entry.score)], () => choose(entry));
    return { point: entry.point, button: Object.assign(choice, { className: "open" }) };
  });
  const help = button("Show me", () => judge("take", `Take ${taken.name}, with ${taken.score}. ${hints.take} ${hints.tie}`));
  ask(`Step ${now + 1}. Which entry leaves Open?`, offered.map((choice) => choice.button), [help]);
}

function askForSuccessors() {
  const { begun, quiz } = steps[now + 1];
  const from = nameOf(quiz.taken.point);
  const needed = quiz.rows.filter((row) => row.written).map((row) => row.point);
  const picked = new Set();
  const pick = (point, isOn) => {
    picked[isOn ? "add" : "delete"](point);
    offered.find((choice) => choice.point === point).button.setAttribute("aria-pressed", isOn);
    ring([...picked]);
  };
  const mistake = () => {
    if (quiz.outcome !== "taken") return quiz.why;
    const stray = [...picked].find((point) => !quiz.successors.includes(point));
    if (stray !== undefined) return `No step goes from ${from} to ${nameOf(stray)}: ${hints.noStep}.`;
    const missing = needed.filter((point) => !picked.has(point)).length;
    return missing && `You have missed ${missing} that will need a row.`;
  };
  const check = () => judge("successors", mistake()) && askForNumbers(quiz.rows.filter((row) => picked.has(row.point)));
  const help = () => {
    offered.forEach(({ point }) => pick(point, quiz.successors.includes(point)));
    judge("successors", quiz.outcome === "taken" ? `They are: ${quiz.successors.map(nameOf).join(", ") || "none"}. Press Check.` : quiz.why);
  };
  const endings = Object.entries(record.endings).map(([outcome, caption]) =>
    button(caption, () => judge("successors", outcome !== quiz.outcome && quiz.why) && finishStep()));

  showFrame(begun);
  // Where the edges are drawn, showing their ends gives nothing away.
  if (!record.isMeasured) figure.follow([...begun.focus, ...quiz.successors.map((point) => points[point].at)]);
  tell("Right.", "right");
  offered = quiz.offered.map((point) => ({ point, button: button(nameOf(point), () => pick(point, !picked.has(point))) }));
  offered.forEach(({ point }) => pick(point, false));
  ask(`Pick each point that is ${hints.successor} ${from}.`, offered.map((choice) => choice.button), [...endings, button("Show me", help)], check);
}

function askForNumbers(rows) {
  const { savings } = steps[now + 1].quiz;
  const passOn = () => askToFillIn("savings", "Pass the saving on. What is each row's g now?", savings, ["g"], false, finishStep);
  askToFillIn("numbers", "Type each new row's numbers.", rows, record.columns, record.leavesOut, passOn);
}

function askToFillIn(part, question, rows, columns, mayLeaveOut, done) {
  if (!rows.length) return done();
  const lines = rows.map((row) => lineFor(row, columns, mayLeaveOut));
  const check = () => {
    const mistakes = lines.flatMap((line) => line.mistakes());
    for (const input of byId("answers").querySelectorAll("input")) {
      input.setAttribute("aria-invalid", mistakes.some((mistake) => mistake.input === input));
    }
    if (judge(part, mistakes[0]?.hint)) return done();
    mistakes[0].input.focus();
    mistakes[0].input.closest(".line").scrollIntoView({ block: "nearest" });
  };
  const help = () => {
    lines.forEach((line) => line.fillIn());
    judge(part, "These are the answers. Press Check.");
  };
  offered = [];
  tell("Right.", "right");
  ask(question, lines.map((line) => line.element), [button("Show me", help)], check);
}

/** One row to type. */
function lineFor({ point, given, written, why, cells }, columns, mayLeaveOut) {
  const name = nameOf(point);
  const inputs = columns.map((column) => make("input", { inputMode: "decimal", ariaLabel: `${column} of ${name}` }));
  const leftOut = make("input", { type: "checkbox", ariaLabel: `No row for ${name}` });
  leftOut.onchange = () => inputs.forEach((input) => (input.disabled = leftOut.checked));
  const fields = inputs.map((input, i) => make("label", {}, columns[i], input));
  const choice = mayLeaveOut ? [make("label", {}, leftOut, "no row")] : [];
  return {
    element: make("div", { className: "line" }, make("p", {}, make("b", {}, name), ` ${given}`), ...fields, ...choice),
    mistakes: () => (leftOut.checked === written ? [{ input: leftOut, hint: written ? why : `${why} Tick “no row”.` }]
      : cells.flatMap(({ answer, hint }, i) => (isNumber(inputs[i].value, answer) ? [] : [{ input: inputs[i], hint: `${name}: ${hint}` }]))),
    fillIn() {
      leftOut.checked = !written;
      leftOut.onchange();
      cells.forEach(({ answer }, i) => (inputs[i].value = answer));
    },
  };
}

function finishStep() {
  show(now + 1);
  showTally();
  tell(`Right. ${steps[now].told}`, "right");
  askWhichIsTaken();
}

function begin(step) {
  go(step);
  tell(steps[now].told);
  showTally();
  askWhichIsTaken();
}

function setTrying(isOn, step = now === last ? 0 : now) {
  document.body.classList.toggle("try", isOn);
  byId("try").setAttribute("aria-pressed", isOn);
  ring([]);
  if (isOn) begin(step);
  else show(now);
  showTally();
}

figure.addEventListener("tap", ({ detail: place }) => {
  const away = ({ at }) => apart(at, place);
  const nearest = points.reduce((best, point) => (away(point) < away(best) ? point : best));
  const choices = offered.filter(({ point }) => points[point] === nearest);
  if (!isTrying() || away(nearest) > Math.max(8, 24 / figure.scale)) return;
  if (choices.length === 1) choices[0].button.click();
  else if (choices.length) tell(`${nearest.name} has several entries. Choose one of its buttons.`);
  else if (offered.length) tell(`${nearest.name} is not among the choices.`);
});
byId("try").onclick = () => setTrying(!isTrying());
byId("again").onclick = () => (!results.size || confirm("Start again, and clear your tally?")) && (results.clear(), begin(0));
if (kept.isTrying ?? location.hash === "#try") setTrying(true, kept.now ?? 0);
