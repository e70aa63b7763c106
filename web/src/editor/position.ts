// Where in a TOML document some unfinished text ends. A parser would refuse such text.

export interface Position {
  /** The keys that lead there. */
  path: string[];
  within: "key" | "header" | "value" | "string" | "comment";
}

const TOKEN =
  /#.*|'''[^]*?(?:'''|$)|"""(?:\\[^]|[^])*?(?:"""|$)|'[^'\n]*'?|"(?:\\.|[^"\\\n])*"?|[\w-]+|[^ \t\r]/g;
const CLOSED = /^(?:'''[^]*'''|"""[^]*"""|'[^']*'|"(?:\\.|[^"\\])*")$/;

/** `before` ends where the word that is being typed begins. */
export function positionAfter(before: string): Position {
  let table: string[] = [];
  let keys: string[] = [];
  let within: Position["within"] = "key";
  const open: { bracket: string; keys: string[] }[] = [];
  const path = (): string[] => [
    ...(within === "header" ? [] : table),
    ...open.flatMap((it) => it.keys),
    ...keys,
  ];

  for (const { 0: token, index } of before.matchAll(TOKEN)) {
    const isLast = index + token.length === before.length;
    if (token.startsWith("#")) {
      if (isLast) return { path: path(), within: "comment" };
    } else if (/^['"]/.test(token) && isLast && !CLOSED.test(token)) {
      return { path: path(), within: /#[^\n]*$/.test(token) ? "comment" : "string" };
    } else if (/^['"\w-]/.test(token)) {
      if (within !== "value") keys.push(token.replace(/^['"]|['"]$/g, ""));
    } else if (token === "=") {
      within = "value";
    } else if (token === "[" && within !== "value") {
      within = "header";
    } else if (token === "]" && within === "header") {
      [table, keys, within] = [keys, [], "value"];
    } else if (token === "[" || token === "{") {
      open.push({ bracket: token, keys });
      [keys, within] = [[], token === "{" ? "key" : "value"];
    } else if (token === "]" || token === "}") {
      [keys, within] = [open.pop()?.keys ?? [], "value"];
    } else if (token === "," ? open.at(-1)?.bracket === "{" : token === "\n" && open.length === 0) {
      [keys, within] = [[], "key"];
    }
  }
  return { path: path(), within };
}
