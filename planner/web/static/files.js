// Opening, generating and downloading. Each new scene is one step that Undo takes back.

import { ask, request } from "./api.js";
import { byId, html, say } from "./dom.js";
import { blank } from "./scene.js";

const MOST_BYTES = 5_000_000;
const DOWNLOADS = { scene: ".geojson", sheet: "-sheet.pdf", key: "-key.pdf", steps: "-steps.html" };

export async function setUpFiles(work, board) {
  function adopt(scene, name) {
    say("");
    board.use("move");
    board.show({ path: [], points: [], findings: [] });
    work.replace(scene, name);
    work.changing();
    board.fit();
  }

  async function open(file, query = {}) {
    try {
      if (file.size > MOST_BYTES) throw new Error("it is larger than the editor's limit of 5 MB; use the command line");
      adopt(await ask("open", file, query), file.name.replace(/\.[^.]*$/, ""));
    } catch (error) {
      const [cause, remedy] = error.message.split("; say which");
      const as = (coordinates) => () => open(file, { coordinates });
      say(`could not open ${file.name}: ${cause}`, remedy ? { "Plain x/y": as("planar"), "Longitude/latitude": as("lonlat") } : {});
    }
  }

  /** Disable a control while its work is under way, and show any failure. */
  const guarded = (task) => async ({ currentTarget: control }) => {
    control.disabled = true;
    await task(control).catch((error) => say(error.message));
    control.disabled = false;
    if (control.options) control.value = "";
  };

  byId("new").onclick = () => adopt(blank(), "scene");
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => open(target.files[0]).then(() => (target.value = ""));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length && !work.practising) open(event.dataTransfer.files[0]);
  };
  byId("examples").onchange = guarded(async ({ value: name }) => adopt(await ask("example", "", { name }), name));
  byId("generate").onchange = guarded(async ({ value }) => {
    const [kind, difficulty] = value.split(" ");
    const seed = Math.floor(Math.random() * 100_000);
    adopt(await ask("generate", "", { kind, difficulty, seed }), `${kind}-${seed}`);
  });
  for (const button of document.querySelectorAll("[data-download]")) {
    button.onclick = guarded(async ({ dataset: { download: what } }) => {
      const paper = byId("paper").value;
      const blob = what === "scene" ? new Blob([`${work.text}\n`]) : await (await request(what, work.text, { paper })).blob();
      const link = html("a", { href: URL.createObjectURL(blob), download: work.name + DOWNLOADS[what] });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    });
  }
  byId("examples").append(...(await ask("examples")).map((name) => html("option", { value: name }, name)));
}
