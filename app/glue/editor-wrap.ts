// Long lines wrap. The rest of a line hangs under its start, so that the YAML keeps its shape.

import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** In characters. More would leave no room for the text in a narrow pane. */
const MOST_INDENT = 20;

function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const lines = [];
  for (let at = viewport.from; at <= viewport.to; at = state.doc.lineAt(at).to + 1) {
    const { from, text } = state.doc.lineAt(at);
    const indent = Math.min(text.search(/[^ -]|$/) + 2, MOST_INDENT);
    lines.push(Decoration.line({ attributes: { style: `--hang: ${indent}ch` } }).range(from));
  }
  return Decoration.set(lines);
}

export const wrapping: Extension = [
  EditorView.lineWrapping,
  EditorView.decorations.of(hangingIndents),
  EditorView.theme({
    ".cm-line": { paddingLeft: "calc(6px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
    ".cm-line *": { textIndent: "0" },
  }),
];
