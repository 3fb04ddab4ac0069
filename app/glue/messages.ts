// What a figure (`framed.ts`) and the page around it (`embed.ts`) post to each other.

export interface FromFigure {
  skewlabHeight?: number;
  /** From now on it takes `{ skewlabTheme }`. */
  skewlabStarted?: true;
  skewlabKey?: PagingKey;
}

/** With the legacy key codes, which slide decks still read. */
export const PAGING_KEYS = { PageUp: 33, PageDown: 34 };
export type PagingKey = keyof typeof PAGING_KEYS;

export function isPagingKey(key: string): key is PagingKey {
  return Object.hasOwn(PAGING_KEYS, key);
}
