// The two editors: CodeMirror for code, and a plain field for words. Each has `text`, and calls
// `onChange` when the reader changes it.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { element } from "./dom.js";

const byProgram = Annotation.define();

export function codeEditor(place, label, onChange, onSubmit) {
  const submit = () => (onSubmit(), true);
  const view = new EditorView({
    extensions: [
      lineNumbers(),
      history(),
      drawSelection(),
      indentOnInput(),
      bracketMatching(),
      indentUnit.of("    "),
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      keymap.of([
        { key: "Shift-Enter", run: submit },
        { key: "Mod-Enter", run: submit },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": "editor-keys", tabindex: "0" }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(byProgram))) onChange();
      }),
    ],
  });
  place.replaceChildren(view.dom);
  let isNew = true;
  return {
    get text() {
      return view.state.doc.toString();
    },
    set text(insert) {
      // Undo must not empty the box, so its first text is no step of the history.
      const annotations = [byProgram.of(true), Transaction.addToHistory.of(!isNew)];
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations });
      isNew = false;
    },
  };
}

export function wordsEditor(place, label, onChange) {
  const field = element("textarea", { rows: 8, ariaLabel: label, oninput: onChange });
  place.replaceChildren(field);
  return {
    get text() {
      return field.value;
    },
    set text(value) {
      field.value = value;
    },
  };
}
