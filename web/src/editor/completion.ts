// Completes keys from the JSON Schema, and words and names inside strings.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Contents, Schema, Vocabulary } from "../engine/types";
import { vocabulary } from "./checking";
import { eventNamesAt } from "./events";
import { JOINING_WORDS } from "./language";
import { positionAfter } from "./position";

/** Every shape that a value may take, with lists seen through. */
function shapes(schema: Schema | boolean | undefined): Schema[] {
  if (typeof schema !== "object") return [];
  return [schema, ...(schema.anyOf ?? []).flatMap(shapes), ...shapes(schema.items)];
}

function shapesAt(schema: Schema, path: string[]): Schema[] {
  const inside = ({ properties = {}, additionalProperties }: Schema, key: string): Schema[] =>
    shapes(Object.hasOwn(properties, key) ? properties[key] : additionalProperties);
  return path.reduce((found, key) => found.flatMap((shape) => inside(shape, key)), shapes(schema));
}

function keys(found: Schema[]): Completion[] {
  return found.flatMap(({ properties = {} }) =>
    Object.entries(properties).map(([label, { description }]) => ({ label, info: description })),
  );
}

function choices(found: Schema[]): string[] {
  return found.flatMap((shape) => shape.enum ?? shape.const ?? []);
}

/** A name that is the whole of its string needs no quotes of its own. */
function names(contents: Contents | undefined, before: string): Completion[] {
  const isAlone = /(?<!['"])['"]$/.test(before);
  const isInSingleQuotes = /=\s*'(?!'')[^'\n]*$/.test(before);
  return (contents?.names ?? []).map(({ name, quoted, kind }) => {
    const inQuotes = isInSingleQuotes || name.includes("'") ? `"${name}"` : `'${name}'`;
    return {
      label: name,
      detail: kind,
      apply: isAlone || quoted === name ? name : inQuotes,
      boost: 1,
    };
  });
}

function words({ words, steps, fields }: Vocabulary, isAfterDot: boolean): Completion[] {
  const lists: Record<string, string[]> = isAfterDot
    ? { field: fields }
    : { "": [...words, ...JOINING_WORDS], step: steps, field: fields };
  const all = Object.entries(lists).flatMap(([detail, list]) =>
    list.map((label) => ({ label, detail })),
  );
  return all.filter(({ label }, at) => all.findIndex((it) => it.label === label) === at);
}

/** `contents` are those of the scenario when it last had no errors. */
export function complete(
  context: CompletionContext,
  contents: Contents | undefined,
): CompletionResult | null {
  const known = vocabulary.peek();
  const typed = context.matchBefore(/[\w-]*/);
  if (!known || !typed) return null;
  const before = context.state.sliceDoc(0, typed.from);
  const isAfterDot = /[^\d\s]\.$/.test(before);
  if (!typed.text && !context.explicit && !isAfterDot) return null;

  const { path, within } = positionAfter(before);
  const found = shapesAt(known.schema, path);
  const fixed = choices(found);
  let options: Completion[] = [];
  if (within === "key" || within === "header") options = keys(found);
  else if (within === "value") {
    const flags = found.some(({ type }) => type === "boolean") ? ["true", "false"] : [];
    options = [
      ...fixed.map((label) => ({ label, apply: `"${label}"` })),
      ...flags.map((label) => ({ label })),
    ];
  } else if (within === "string" && !["title", "include", "roster"].includes(path.join("."))) {
    const isFree = fixed.length === 0 || found.some(({ type }) => type === "string");
    const named = names(contents, before).filter(({ detail }) => !isAfterDot || detail === "stat");
    const given = isAfterDot ? [] : eventNamesAt(path);
    options = [
      ...given.map((label) => ({ label, detail: "of this event", boost: 2 })),
      ...fixed.map((label) => ({ label })),
      ...(isFree ? [...named, ...words(known, isAfterDot)] : []),
    ];
  }
  return { from: typed.from, options, validFor: /^[\w-]*$/ };
}
