// CodeMirror behind a small surface. It has no undo history: the page keeps one for the scenario.

import { indentLess, indentMore, standardKeymap, toggleComment } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { indentService } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { help, type WordsAfter } from "./editor-help.js";
import { theme } from "./editor-theme.js";
import { wrapping } from "./editor-wrap.js";

/** `whole`: nothing of the old text is left. */
type Listener = (text: string, pasted: boolean, whole: boolean) => void;

/** Line, column, end line and end column, from 1. */
type Span = Uint32Array;
type Problem = [span: Span, severity: Diagnostic["severity"], message: string];

const numbering = new Compartment();
const fromPage = Annotation.define<boolean>();
const light = StateEffect.define<DecorationSet>();
const litLine = Decoration.line({ class: "cm-lit" });
const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, change) =>
    change.effects.find((effect) => effect.is(light))?.value ?? lines.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** A new line stands level with the key before it, or one step in if that key has no value yet. */
const indentAfterKey = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  const margin = /^ *(?:- +)*/.exec(text)?.[0].length ?? 0;
  if (/^[^#]*:(?: +[|>][-+]?)? *(?:#.*)?$/.test(text)) return margin + 2;
  return /^[^#[{]*: /.test(text) ? margin : undefined;
});

export class Editor {
  private readonly view: EditorView;

  private problems: Problem[] = [];
  /** The lines left out above an excerpt, which cannot be edited. Undefined for a whole text. */
  private skipped?: number;

  constructor(
    host: HTMLElement,
    label: string,
    mostLength: number,
    listener: Listener,
    wordsAfter: WordsAfter,
  ) {
    /** A large paste goes to the page without entering the editor, as does one over an excerpt. */
    const paste = (event: ClipboardEvent, { state }: EditorView): boolean => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (!text || (text.length <= mostLength && !state.readOnly)) return false;
      const { from, to } = state.selection.main;
      const [head, tail] = state.readOnly
        ? ["", ""]
        : [state.sliceDoc(0, from), state.sliceDoc(to)];
      listener(head + text + tail, true, !head && !tail);
      return true;
    };
    this.view = new EditorView({
      // In a shadow root CodeMirror adopts its styles; a <style> element would break the page's CSP.
      parent: host.attachShadow({ mode: "open" }),
      extensions: [
        numbering.of(lineNumbers()),
        help(wordsAfter),
        keymap.of([
          ...standardKeymap,
          { key: "Mod-[", run: indentLess },
          { key: "Mod-]", run: indentMore },
          { key: "Mod-/", run: toggleComment },
        ]),
        yaml(),
        indentAfterKey,
        theme,
        wrapping,
        litLines,
        placeholder("Paste YAML or JSON, or drop a file."),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        // The page opens dropped files itself.
        EditorView.domEventHandlers({ paste, drop: (event) => !!event.dataTransfer?.files.length }),
        EditorView.updateListener.of(({ docChanged, transactions, state, changes }) => {
          if (!docChanged || transactions.some((change) => change.annotation(fromPage))) return;
          const pasted = transactions.some(
            (change) => change.isUserEvent("input.paste") || change.isUserEvent("input.drop"),
          );
          let whole = true;
          changes.iterGaps(() => (whole = false));
          listener(state.doc.toString(), pasted, whole);
          if (pasted && whole) this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
        }),
      ],
    });
  }

  setText(text: string): void {
    this.show(text, undefined);
  }

  setExcerpt(text: string, firstLine: number): void {
    this.show(text, firstLine - 1);
    this.setProblems(this.problems);
  }

  /** Replaces only the part that differs, so that the cursor and the scroll position stay. */
  private show(text: string, skipped: number | undefined): void {
    if (skipped !== this.skipped) {
      this.skipped = skipped;
      const numbers = lineNumbers({ formatNumber: (line) => String(line + (skipped ?? 0)) });
      const readOnly = EditorState.readOnly.of(skipped !== undefined);
      this.view.dispatch({ effects: numbering.reconfigure([numbers, readOnly]) });
    }
    const old = this.view.state.doc.toString();
    const next = this.view.state.toText(text).toString();
    if (old === next) return;
    const shorter = Math.min(old.length, next.length);
    let head = 0;
    while (head < shorter && old[head] === next[head]) head++;
    let tail = 0;
    while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
      selection: this.view.hasFocus ? { anchor: next.length - tail } : undefined,
      annotations: fromPage.of(true),
    });
  }

  setProblems(problems: Problem[]): void {
    this.problems = problems;
    const diagnostics = problems
      .filter(([span]) => this.shows(span))
      .map(([span, severity, message]) => {
        const { from, to } = this.range(span);
        // A whole block underlined is hard to read.
        return { from, to: Math.min(to, this.view.state.doc.lineAt(from).to), severity, message };
      });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  light(span: Span | undefined, scroll: boolean): void {
    const { doc } = this.view.state;
    const lines = [];
    if (span && this.shows(span)) {
      const { from, to } = this.range(span);
      for (let at = doc.lineAt(from).from; at < to; at = doc.lineAt(at).to + 1) {
        lines.push(litLine.range(at));
      }
      if (scroll) this.scrollTo(from);
    }
    this.view.dispatch({ effects: light.of(Decoration.set(lines)) });
  }

  private scrollTo(position: number): void {
    const { view } = this;
    if (view.dom.getBoundingClientRect().bottom <= innerHeight) {
      view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 110 }) });
    } else {
      // On a phone the editor can be below the fold, where `scrollIntoView` would move the whole page.
      view.requestMeasure({
        read: () => view.lineBlockAt(position).top,
        write: (top) => (view.scrollDOM.scrollTop = top - 40),
      });
    }
  }

  goTo(span: Span): void {
    this.light(span, false);
    this.view.focus();
    this.view.dispatch({ selection: { anchor: this.range(span).from }, scrollIntoView: true });
  }

  private shows([line = 1]: Span): boolean {
    const { skipped, view } = this;
    return skipped === undefined || (line > skipped && line <= skipped + view.state.doc.lines);
  }

  /** Clamped, because the text may have changed since the span was found. */
  private range([line = 1, column = 1, endLine = 1, endColumn = 1]: Span): {
    from: number;
    to: number;
  } {
    const { doc } = this.view.state;
    const offset = (line: number, column: number): number => {
      const number = line - (this.skipped ?? 0);
      if (number > doc.lines) return doc.length;
      const { from, to } = doc.line(Math.max(number, 1));
      return Math.min(from + Math.max(column - 1, 0), to);
    };
    const from = offset(line, column);
    return { from, to: Math.max(from, offset(endLine, endColumn)) };
  }
}
