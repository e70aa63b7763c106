// The engine's errors and notes name the command's flags. This words them for the page, by its boxes.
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
function boxOf(flag: string, form: Form | undefined): string | undefined {
  if (flag === "vary" && form?.values.sweep && !form.values.vary) return "the sweep";
  const keys = { maximize: "aim", minimize: "aim", rules: "in_duels" }[flag];
  const field = form?.question.fields.find(
    ({ key }) => key === (keys ?? flag.replaceAll("-", "_")),
  );
  return field ? nameOf(field) : WITHOUT_A_BOX[flag];
}

/** A flag with an example of its value, or else text in backticks, or else a flag alone. */
const FLAG =
  /`(?:sconce \w+ )?--([a-z-]+)(?: ([^` ]+))?`|(?<=like (?:--\S+ \S+ )?)--([a-z-]+) (\S+)( (?=--))?|`[^`]*`|(?<!\S)--(maximize or --minimize|[a-z][a-z-]*)/g;

/** What else only the command has. A job without its FILE is about duels. */
const PHRASES: [RegExp, string][] = [
  [/^FILE(?= cannot)|(?<=required with )FILE$/, "a study of the scenario"],
  [/leave FILE out/, "choose --rules"],
  [/, --maximize or --minimize/, " or --maximize"],
  [/`sconce sim`/, "“Study”"],
  [/^give the present rules, and then each proposal/, "press “Write a proposal”, or add a file"],
];

/** Other text in backticks is the visitor's own, or a command, and stays as it is. */
export function withoutFlags(text: string, form?: Form): string {
  const phrased = PHRASES.reduce((it, [phrase, words]) => it.replace(phrase, words), text);
  return phrased.replace(FLAG, (whole, ...groups: (string | undefined)[]) => {
    const [quoted, quotedValue, example, exampleValue, more, alone] = groups;
    const box = boxOf((quoted ?? example ?? alone ?? "").replace(/ .*/, ""), form);
    const value = quotedValue === "N" ? undefined : (quotedValue ?? exampleValue);
    if (!box) return whole;
    return value ? `\`${value}\` in ${box}${more ? " and " : ""}` : box;
  });
}

/** The same for a sentence of a report, which may begin with a flag. */
export function noteWithoutFlags(text: string, form?: Form): string {
  if (text.startsWith("`sconce run FILE")) return "Press the number of a trial to watch it.";
  const worded = withoutFlags(text, form);
  if (worded === text) return text;
  return worded.replace(/(^|\. )the (?=(JSON|CSV) download)/g, "$1The ");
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
  return `In ${setting ? nameOf(setting) : (boxOf(source.slice(2), form) ?? "the form")}: `;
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
