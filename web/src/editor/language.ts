// Highlighting: TOML, and inside its strings the words of scripts, steps and expressions.
import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { vocabulary } from "./checking";

export const JOINING_WORDS = [
  ...["if", "else", "and", "or", "not", "in", "where", "of", "by", "true", "false"],
  ...["each", "this", "those", "any", "best", "random", "every", "top", "bottom", "under"],
];

interface State {
  /** What will close the string that is open. */
  quote: string;
  /** Whether that string is prose or a path, in which no word is special. */
  isProse: boolean;
  /** How many brackets are open. */
  depth: number;
}

function isKeyword(word: string): boolean {
  const { words = [], steps = [] } = vocabulary.peek() ?? {};
  return [JOINING_WORDS, words, steps].some((list) => list.includes(word));
}

function inString(stream: StringStream, state: State): string {
  if (stream.match(state.quote)) {
    state.quote = "";
    return "string";
  }
  if (state.quote.startsWith('"') && stream.match(/^\\./)) return "string";
  if (!state.isProse) {
    if (state.quote.length === 3 && stream.match(/^#(?:(?!'''|""").)*/)) return "comment";
    if (stream.match(/^\d[\d_.]*/)) return "number";
    if (stream.match(/^[\p{L}_][\p{L}\d_-]*/u))
      return isKeyword(stream.current()) ? "keyword" : "string";
  }
  stream.next();
  return "string";
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol() && state.quote.length === 1) state.quote = "";
  if (state.quote) return inString(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  const isFirst = !stream.string.slice(0, stream.pos).trim();
  if (isFirst && state.depth === 0 && stream.match(/^\[[^#]*\]/)) return "heading";
  if (stream.match(/^(?:[\w-]+|"[^"]*"|'[^']*')(?=\s*(?:=|\.\s*[A-Za-z"']))/)) {
    state.isProse = ["title", "include", "roster", "text", "label"].includes(stream.current());
    return "propertyName";
  }
  if (stream.match(/^(?:'''|"""|'|")/)) {
    state.quote = stream.current();
    return "string";
  }
  if (stream.match(/^(?:[+-]?\d[\w.]*|true|false)/)) return "number";
  if (stream.match(/^[[{]/)) state.depth++;
  else if (stream.match(/^[\]}]/)) state.depth = Math.max(0, state.depth - 1);
  else if (!stream.eatWhile(/\w/)) stream.next();
  return null;
}

export const scenarioLanguage: Extension = [
  StreamLanguage.define<State>({
    startState: () => ({ quote: "", isProse: false, depth: 0 }),
    token,
    languageData: { commentTokens: { line: "#" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "code-comment" },
      { tag: tags.heading, class: "code-heading" },
      { tag: tags.propertyName, class: "code-key" },
      { tag: tags.string, class: "code-text" },
      { tag: tags.keyword, class: "code-word" },
      { tag: tags.number, class: "code-number" },
    ]),
  ),
];
