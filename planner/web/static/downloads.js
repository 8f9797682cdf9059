// The files that can be made of the scene.

import { request } from "./api.js";
import { byId, html, say, whileWaiting } from "./dom.js";

const FORMATS = { pdf: "PDF", docx: "Word", tex: "LaTeX", html: "A page to try", md: "Markdown" };

export function setUpDownloads(work, board) {
  async function download(what, format) {
    byId("downloads").close();
    board.finishShape();
    const name = what === "scene" ? `${work.drawing.name}.geojson` : `${work.drawing.name}-${what}.${format}`;
    const made = async () => (await request(what, work.text, { format, paper: byId("paper").value })).blob();
    const blob = what === "scene" ? new Blob([`${work.text}\n`]) : await whileWaiting(`making ${name}`, made());
    const link = html("a", { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  for (const button of document.querySelectorAll("[data-download]")) {
    const [what, beside] = [button.dataset.download, button.nextElementSibling];
    const options = beside.dataset.formats?.split(" ").map((value) => html("option", { value }, FORMATS[value] ?? value.toUpperCase()));
    const format = options && beside.appendChild(html("select", { "aria-label": `Format of the ${what}` }, ...options));
    button.onclick = () => download(what, format?.value).catch((error) => say(error.message));
  }
}
