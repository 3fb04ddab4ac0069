// Reads a fence or a `<skew-lab>` element as a scenario file and the options of its figure.

/** Options of the figure. All other keys go into the scenario file. */
const OPTIONS = [
  "autoplay",
  "detail",
  "editable",
  "height",
  "player",
  "theme",
  "title",
  "working",
  "yaml",
];
const SCENARIO_ATTRIBUTES = ["cluster", "seed", "step", "view"];
/** Two ways to give the cluster, so either replaces the other. */
const CLUSTER_KEYS = ["cluster", "nodes"];
const OPTION_MARK = /^#\| ?/;
const TOP_LEVEL_KEY = /^["']?(\w[\w-]*)["']? *:(?=\s|$)/;

interface Line {
  text: string;
  /** In the fence, from 1. It is 0 for text that is on no line, such as an attribute's. */
  number: number;
}

/** A top-level key with all the lines of its value. Lines before the first key have no key. */
interface Entry {
  key: string;
  lines: Line[];
}

export interface Fence {
  file: string;
  options: Map<string, string>;
  /** For the file and each text in it, the fence's number of each of its lines. */
  lineNumbers: Record<"file" | "manifests" | "nodes" | "commands", number[]>;
}

function textOf(source: Element): string {
  const code = source.querySelector("code") ?? source.querySelector("pre") ?? source;
  const copy = code.cloneNode(true) as Element;
  copy.querySelectorAll(".linenos, .ln").forEach((lineNumber) => lineNumber.remove());
  // Docusaurus ends each line with <br>, and an empty one with a line break as well.
  copy.querySelectorAll("br").forEach((lineEnd) => lineEnd.replaceWith("\r"));
  const text = copy.textContent.replace(/\n?\r/g, "\n");
  return source.matches("skew-lab") ? text.replace(/^\s*\n/, "") : text;
}

function dedentedLines(text: string): Line[] {
  const lines = text.trimEnd().split("\n");
  const margins = lines.map((line) => line.search(/\S/)).filter((margin) => margin >= 0);
  const margin = margins.reduce((one, other) => Math.min(one, other), Infinity);
  return lines.map((line, index) => ({ text: line.slice(margin), number: index + 1 }));
}

const joined = (lines: Line[]): string => lines.map(({ text }) => `${text}\n`).join("");
const numbers = (lines: Line[]): number[] => lines.map(({ number }) => number);

function entry(key: string, value: unknown): Entry {
  return { key, lines: [{ text: `${key}: ${JSON.stringify(value)}`, number: 0 }] };
}

/** It needs no valid YAML, so that the engine is the one to say what is wrong. */
function entriesOf(lines: Line[]): Entry[] {
  const entries: Entry[] = [];
  for (const line of lines) {
    const [, key] = TOP_LEVEL_KEY.exec(line.text) ?? [];
    const last = entries.at(-1);
    if (last && !key) last.lines.push(line);
    else entries.push({ key: key ?? "", lines: [line] });
  }
  return entries;
}

/** Nothing, if the lines are manifests and not a scenario file. */
function fileEntries(lines: Line[]): Entry[] | undefined {
  const text = joined(lines);
  if (/^skewlab *:/m.test(text)) return entriesOf(lines);
  if (!/^\s*\{\s*"skewlab"\s*:/.test(text)) return undefined;
  try {
    return Object.entries(JSON.parse(text) as object).map(([key, value]) => entry(key, value));
  } catch {
    return [{ key: "", lines }];
  }
}

function attributeEntries(source: Element): Entry[] {
  const given = SCENARIO_ATTRIBUTES.filter((name) => source.hasAttribute(name));
  const entries = given.map((name) => entry(name, source.getAttribute(name)));
  const parts = source.getAttribute("commands")?.split(/[;\n]/);
  const commands = parts?.map((command) => command.trim()).filter(Boolean);
  return commands ? [...entries, entry("commands", commands)] : entries;
}

function overridden(entries: Entry[], overrides: Entry[]): Entry[] {
  const keys = overrides.flatMap(({ key }) => (CLUSTER_KEYS.includes(key) ? CLUSTER_KEYS : key));
  return [...entries.filter(({ key }) => !key || !keys.includes(key)), ...overrides];
}

/** The value on the key's own line, without quotes or a comment. */
function scalarOf({ lines }: Entry): string {
  const value = lines[0]?.text.replace(TOP_LEVEL_KEY, "").trim() ?? "";
  return /^(["'])(.*)\1/.exec(value)?.[2] ?? value.replace(/(^|\s+)#.*/, "");
}

/** The lines of a text under a `|` sign. */
function blockLines(entry: Entry | undefined): number[] {
  return entry && scalarOf(entry).startsWith("|") ? numbers(entry.lines.slice(1)) : [];
}

/** The line of each item. A list in brackets is cited by its key. */
function itemLines(entry: Entry | undefined): number[] {
  const lines = entry?.lines ?? [];
  const items = lines.filter(({ text }) => /^\s*- /.test(text));
  return items.length
    ? numbers(items)
    : joined(lines)
        .split(",")
        .map(() => lines[0]?.number ?? 0);
}

export function readFence(source: Element): Fence {
  const lines = dedentedLines(textOf(source));
  const body = lines.filter(({ text }) => !OPTION_MARK.test(text));
  const marked = entriesOf(
    lines
      .filter(({ text }) => OPTION_MARK.test(text))
      .map(({ text, number }) => ({ text: text.replace(OPTION_MARK, ""), number })),
  );
  const file = fileEntries(body);
  const own = file ?? [entry("skewlab", 1), entry("manifests", joined(body))];
  const all = [marked, attributeEntries(source)].reduce(overridden, own);
  const find = (name: string): Entry | undefined => all.findLast(({ key }) => key === name);

  const options = new Map<string, string>();
  for (const name of OPTIONS) {
    const line = find(name);
    const value = source.getAttribute(name) ?? (line && scalarOf(line));
    if (value !== undefined) options.set(name, value);
  }

  // A fence's results are of the step that it shows, and a scenario's are of the end.
  const step = find("step");
  const showsEnd = !step || scalarOf(step) === "last";
  const unused = [...OPTIONS, "expectThisSeed", ...(showsEnd ? [] : ["expect"])];
  const entries = all.filter(({ key }) => !unused.includes(key));
  const fileLines = entries.flatMap((entry) => entry.lines);
  return {
    file: joined(fileLines),
    options,
    lineNumbers: {
      file: numbers(fileLines),
      manifests: file ? blockLines(find("manifests")) : numbers(body),
      nodes: blockLines(find("nodes")),
      commands: itemLines(find("commands")),
    },
  };
}
