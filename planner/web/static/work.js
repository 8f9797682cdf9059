// The user's work: the scene, its history and the practice table, kept in the browser.

import { say } from "./dom.js";

const VERSION = 1;
const MOST_UNDONE = 200;
const MOST_STORED = 1_500_000; // characters of history

export class Work extends EventTarget {
  constructor({ document: scene, name, key }) {
    super();
    this.key = `planner ${key}`;
    this.present = JSON.stringify({ scene, name });
    this.practising = this.#stored()?.practising ?? false;
    this.#load();
    // Another tab's change is taken up, so that this tab's next one does not write over it.
    addEventListener("storage", ({ key }) => key === this.key && this.#load());
  }

  #load() {
    const stored = this.#stored();
    this.past = stored?.past ?? [];
    this.future = stored?.future ?? [];
    this.entries = stored?.entries ?? [];
    this.dispatchEvent(new Event("load"));
    this.#restore(stored?.present ?? this.present);
  }

  get text() {
    return JSON.stringify(this.scene);
  }

  /** Tell listeners that the scene is changing, as in a drag. */
  changing() {
    this.dispatchEvent(new Event("change"));
  }

  /** End a change, making it one step to undo. */
  commit() {
    const present = JSON.stringify({ scene: this.scene, name: this.name });
    if (present === this.present) return;
    this.past = [...this.past, this.present].slice(-MOST_UNDONE);
    this.future = [];
    this.present = present;
    this.save();
    this.changing();
  }

  replace(scene, name) {
    Object.assign(this, { scene, name });
    this.commit();
  }

  cancel() {
    this.#restore(this.present);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  save() {
    const newest = (states) => {
      let size = 0;
      return states.slice(states.findLastIndex((state) => (size += state.length) > MOST_STORED / 2) + 1);
    };
    const { present, entries, practising } = this;
    const kept = { version: VERSION, present, entries, practising, past: newest(this.past), future: newest(this.future) };
    try {
      localStorage.setItem(this.key, JSON.stringify(kept));
    } catch {
      say("the browser has no room to keep this over a reload; download the scene to be safe");
    }
  }

  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key));
    } catch {
      return null;
    }
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.present);
    this.#restore(from.pop());
    this.save();
  }

  #restore(present) {
    this.present = present;
    Object.assign(this, JSON.parse(present));
    this.changing();
  }
}
