// The engine's errors name the command's flags. This words them for the page, by its boxes.
import type { Diagnostic } from "../engine/types";
import { baseName } from "../work/paths";
import type { Field, Values } from "./fields";
import type { Trouble } from "./inquiry";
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

/** A question, and what its boxes hold. */
export interface Form {
  question: Question;
  values: Values;
}

const WITHOUT_A_BOX: Record<string, string> = {
  hash: "the hash",
  json: "the JSON download",
  csv: "the CSV download",
};

/** The box that a flag, without its dashes, comes from. */
function boxOf(flag: string, form: Form | undefined): string {
  if (flag === "vary" && form?.values.sweep && !form.values.vary) return "the sweep";
  const keys = { maximize: "aim", minimize: "aim", rules: "in_duels" }[flag];
  const field = form?.question.fields.find(
    ({ key }) => key === (keys ?? flag.replaceAll("-", "_")),
  );
  return field ? nameOf(field) : (WITHOUT_A_BOX[flag] ?? `the command's --${flag}`);
}

/** What stands in backticks is the visitor's own text, or a command, and stays as it is. */
export function withoutFlags(text: string, form?: Form): string {
  return text.replace(
    /`[^`]*`|--(maximize) or --minimize|--([a-z][a-z-]*)/g,
    (whole, aim?: string, flag?: string) =>
      whole.startsWith("`") ? whole : boxOf(aim ?? flag ?? "", form),
  );
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** `laidOut` is the error as the command shows it, which alone has the text that it points at. */
function placeOf({ place }: Diagnostic, laidOut: string, form: Form | undefined): string {
  const [, source, line] = /^(.*):(\d+):\d+$/s.exec(place ?? "") ?? [];
  if (!source) return "";
  if (!source.startsWith("--")) return `In ${baseName(source)}, line ${line ?? ""}: `;
  const [setting] = form ? settingsAt(laidOut, form.question) : [];
  return `In ${setting ? nameOf(setting) : boxOf(source.slice(2), form)}: `;
}

/** A paragraph for each thing that is wrong. */
export function plainly({ message, errors }: Trouble, form?: Form): string[] {
  if (!errors) return [message];
  const laidOut = message.split(/^(?=error)/m);
  return errors.map((error, at) => {
    // A value that cannot be read is blamed on its key in the request.
    const flagged = error.cause.replace(
      /^(invalid value .* for )`(\w+)`/s,
      (_, start: string, key: string) => `${start}--${key.replaceAll("_", "-")}`,
    );
    const cause = placeOf(error, laidOut[at] ?? "", form) + withoutFlags(flagged, form);
    return [cause, withoutFlags(error.fix ?? "", form)].filter(Boolean).map(sentence).join(" ");
  });
}
