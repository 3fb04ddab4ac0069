// Completion and hover help. `app/src/editor/help.rs` says which words can stand where.

import { acceptCompletion, autocompletion, type Completion } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";

type Word = [name: string, isField: boolean, meaning: string, since: string];
export type WordsAfter = (before: string) => Word[];

/** Enough text to hold the keys that a place is under. */
const CONTEXT = 4000;
const WORD_START = /(\w[\w./-]*)?$/;
const WORD_END = /^[\w./-]*/;

function card([name, , meaning, since]: Word): HTMLElement {
  const card = document.createElement("div");
  card.className = "cm-help";
  for (const [tag, text] of Object.entries({ strong: name, div: meaning, small: since })) {
    card.appendChild(document.createElement(tag)).textContent = text;
  }
  return card;
}

/** The word around a position, and the words that can stand there. */
interface Place {
  from: number;
  to: number;
  hasColon: boolean;
  followsColon: boolean;
  words: ReturnType<WordsAfter>;
}

export function help(wordsAfter: WordsAfter): Extension {
  const at = (state: EditorState, position: number): Place => {
    const before = state.sliceDoc(Math.max(0, position - CONTEXT), position);
    const after = state.sliceDoc(position, position + 200);
    const start = WORD_START.exec(before)?.index ?? 0;
    const rest = WORD_END.exec(after)?.[0] ?? "";
    return {
      from: position - before.length + start,
      to: position + rest.length,
      hasColon: /^["']?:/.test(after.slice(rest.length)),
      followsColon: before.endsWith(": "),
      words: wordsAfter(before.slice(0, start)),
    };
  };
  return [
    autocompletion({
      icons: false,
      override: [
        ({ state, pos, explicit }) => {
          const { from, to, hasColon, followsColon, words } = at(state, pos);
          // Enter must still begin a new line, unless a word or a value is under way.
          if (!explicit && from === pos && !followsColon) return null;
          if (
            !explicit &&
            words.some(([name, isField]) => !isField && name === state.sliceDoc(from, to))
          )
            return null;
          const option = (word: Word): Completion => ({
            label: word[0],
            apply: word[1] && !hasColon ? `${word[0]}: ` : word[0],
            info: () => card(word),
          });
          return { from, to, options: words.map(option) };
        },
      ],
      activateOnCompletion: ({ apply }) => String(apply).endsWith(": "),
    }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    hoverTooltip(({ state }, position) => {
      const { from, to, words } = at(state, position);
      const word = words.find(([name]) => name === state.sliceDoc(from, to));
      return word ? { pos: from, end: to, create: () => ({ dom: card(word) }) } : null;
    }),
  ];
}
