// The engine's errors name the command's flags. This finds the boxes that they come from.
import type { Field, Values } from "./fields";
import { nameOf } from "./request";
import type { Question } from "./table";

/** The flag of an error's place, its text, and the spaces before the first caret under it. */
const PLACE = /--> --([a-z]+):.*\n.*\n *\d+ \| (.*)\n *\| ( *)\^/g;

/** The boxes for one setting each at which an error points. */
export function settingsAt(message: string, { fields }: Question): Field[] {
  return [...message.matchAll(PLACE)].flatMap(([, flag, text = "", indent = ""]) => {
    const item = text.slice(text.lastIndexOf(",", indent.length) + 1);
    return fields.filter(
      ({ setting }) => setting?.[0] === flag && item.startsWith(`${setting?.[1] ?? ""}=`),
    );
  });
}

/** A sentence that tells which boxes an error is about. */
export function boxesNamed(message: string, question: Question, values: Values): string {
  const settings = [...new Set(settingsAt(message, question))];
  const flags = message.match(/--[a-z-]+/g) ?? ([] as string[]);
  const flagsOf = ({ key }: Field): string[] =>
    key === "aim" ? ["--maximize", "--minimize"] : [`--${key.replaceAll("_", "-")}`];
  const isSharedFlag = ({ key }: Field): boolean =>
    question.fields.some((it) => it.setting?.[0] === key);
  const boxes = question.fields.flatMap((field) => {
    const named = flagsOf(field).filter((flag) => flags.includes(flag));
    const isInnocent = isSharedFlag(field) && !values[field.key];
    return named.length > 0 && !isInnocent ? [`${named.join(" or ")} is ${nameOf(field)}`] : [];
  });
  const all = [...settings.map((field) => `this is ${nameOf(field)}`), ...boxes];
  return all.length > 0 ? `In the form, ${all.join("; ")}.` : "";
}
