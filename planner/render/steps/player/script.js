"use strict";
const byId = (id) => document.getElementById(id);
const { pieces, steps, edges } = JSON.parse(byId("record").textContent);
const last = steps.length - 1;
let now = 0;
let timer = null;

function show(number) {
  now = Math.max(0, Math.min(last, number));
  // The pieces were escaped when the page was made.
  for (const part of ["figure", "rows", "open", "closed"]) {
    byId(part).innerHTML = steps[now][part].map((i) => pieces[i]).join("");
  }
  for (const row of byId("rows").rows) {
    row.classList.toggle("first", row.dataset.batch !== row.previousSibling?.dataset.batch);
  }
  byId("told").textContent = steps[now].told;
  byId("count").textContent = `${now} / ${last}`;
  byId("slider").value = now;
  byId("back").setAttribute("aria-disabled", now === 0);
  byId("next").setAttribute("aria-disabled", now === last);
  const newest = [...byId("rows").querySelectorAll(".changed, .taken")].pop();
  byId("scroller").scrollTop = newest.offsetTop + 2 * newest.offsetHeight - byId("scroller").clientHeight;
  light(null);
  if (now === last) pause();
}

function light(row) {
  byId("lit").setAttribute("d", row ? edges[row.dataset.row] : "");
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  timer = setInterval(() => show(now + 1), 2500);
  byId("play").textContent = "Pause";
  show(now === last ? 0 : now + 1);
}

function go(number) {
  pause();
  show(number);
}

byId("back").onclick = () => go(now - 1);
byId("next").onclick = () => go(now + 1);
byId("play").onclick = playOrPause;
byId("slider").oninput = (event) => go(Number(event.target.value));
for (const type of ["pointerover", "focusin"]) {
  byId("rows").addEventListener(type, (event) => light(event.target.closest("tr")));
}
byId("rows").onpointerleave = () => light(document.activeElement.closest("tbody tr"));

document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const target = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last }[event.key];
  if (target !== undefined) go(target);
  else if (event.key === " " && !event.target.closest("button, summary")) playOrPause();
  else return;
  event.preventDefault();
};

let swipeFrom = null;
const picture = document.querySelector("svg");
picture.onpointerdown = (event) => (swipeFrom = event.isPrimary ? event.clientX : null);
picture.onpointerup = (event) => {
  const way = (swipeFrom ?? event.clientX) - event.clientX;
  if (Math.abs(way) > 40) go(now + Math.sign(way));
  swipeFrom = null;
};
show(0);
