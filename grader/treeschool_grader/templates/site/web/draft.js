// One editor, kept equal to its record in storage. Text that is replaced becomes an earlier version.

import { button, element } from "./dom.js";
import * as storage from "./storage.js";

export class Draft {
  #lab;
  #editor;
  #versions;
  // The stored text that this tab last saw, and the earlier versions that it lists.
  #seen;
  #listed = "[]";

  // `makeEditor` is given the function to call on each change.
  constructor(lab, key, start, makeEditor, versionsPlace) {
    this.#lab = lab;
    this.key = key;
    this.start = start;
    this.#versions = versionsPlace;
    this.#editor = makeEditor(() => this.#save(this.record));
    storage.watch(() => this.#show());
  }

  get record() {
    return storage.read(this.#lab, this.key);
  }

  get text() {
    return this.#editor.text;
  }

  get isBegun() {
    return this.text.trim() !== "" && this.text !== this.start;
  }

  replace(text) {
    if (text === this.text) return;
    const record = this.isBegun ? storage.withEarlier(this.record, this.text) : this.record;
    this.#editor.text = text;
    this.#save(record);
  }

  // A tick belongs to the text that was checked, which the reader may have changed since.
  setTicks(checked, ticks) {
    const record = this.record;
    if ((record.text ?? this.start) === checked) storage.write(this.#lab, this.key, { ...record, ticks });
  }

  #save(record) {
    // Another tab has written here, and this one has not yet heard of it.
    const isUnseen = record.text !== null && record.text !== this.#seen;
    // An untouched box stores no text, so that a new edition can change how it starts.
    this.#seen = this.text === this.start ? null : this.text;
    const kept = isUnseen ? storage.withEarlier(record, record.text) : record;
    storage.write(this.#lab, this.key, { ...kept, text: this.#seen, ticks: {} });
  }

  #show() {
    const { text, earlier } = this.record;
    if (text !== this.#seen) this.#editor.text = text ?? this.start;
    this.#seen = text;
    if (JSON.stringify(earlier) === this.#listed) return;
    this.#listed = JSON.stringify(earlier);
    const versions = earlier.flatMap((version, n) => [
      element("pre", { tabIndex: 0 }, version),
      button(`Bring back version ${n + 1}`, () => this.replace(version)),
    ]);
    const summary = element("summary", {}, `Your earlier versions (${earlier.length})`);
    this.#versions.replaceChildren(...(earlier.length ? [element("details", {}, summary, ...versions)] : []));
  }
}
