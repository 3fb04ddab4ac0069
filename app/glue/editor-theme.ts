// The editor's look. It is in a shadow root, which only the page's custom properties reach.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underline = (colour: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

export const theme: Extension = [
  EditorView.theme({
    "&": { height: "100%", color: "var(--text)", fontSize: "var(--editor-size)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65", scrollbarWidth: "thin" },
    ".cm-content": { padding: "8px 0", caretColor: "var(--text)", fontVariantLigatures: "none" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 4px 0 10px" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-lit": { background: "var(--accent-soft)", boxShadow: "inset 2px 0 var(--accent)" },
    ".cm-lintRange-error": underline("--bad"),
    ".cm-lintRange-warning": underline("--warn"),
    ".cm-lintRange-info": underline("--muted"),
    ".cm-tooltip": {
      maxWidth: "340px",
      background: "var(--surface)",
      border: "1px solid var(--line-strong)",
      borderRadius: "8px",
      boxShadow: "var(--shadow-raised)",
      fontFamily: "var(--sans)",
    },
    ".cm-tooltip-hover": { overflow: "hidden" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { padding: "4px", fontFamily: "var(--mono)" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "5px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
      background: "var(--accent-soft)",
      color: "var(--accent)",
    },
    ".cm-tooltip.cm-completionInfo": { padding: "0" },
    ".cm-help": { display: "grid", gap: "3px", maxWidth: "300px", padding: "8px 10px" },
    ".cm-help small": { color: "var(--muted)", fontSize: "12px" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--accent)" },
      { tag: tags.string, color: "var(--good)" },
      { tag: [tags.comment, tags.punctuation, tags.meta], color: "var(--muted)" },
      { tag: [tags.labelName, tags.typeName], color: "var(--warn)" },
    ]),
  ),
];
