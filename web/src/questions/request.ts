// Turns a form into a request of the API.
import type { Request } from "../engine/types";
import { namedBy } from "../work/paths";
import { AUDIT_GAMES, type Field, type Values } from "./fields";
import type { Question } from "./table";

/** Fields that steer the others, and are not themselves sent. */
const STEERING = ["direction", "aim", "in_duels", "sweep", "sweep_from", "sweep_to"];

export function linesOf(text: string | undefined): string[] {
  return (text ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** What was `typed`, and the initial value of every other field. */
export function filledIn(question: Question, typed: Values = {}): Values {
  return Object.fromEntries(
    question.fields.map(({ key, initial }) => [key, typed[key] ?? initial ?? ""]),
  );
}

/** What a box of the kind "number" holds, as the engine reads it, unless it holds something else. */
export function numberIn({ word }: Field, typed: string): string | undefined {
  const text = typed.trim().replace("−", "-").toLowerCase();
  if (!text || text === word) return text;
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? String(Number(text)) : undefined;
}

/** Why a box cannot hold what is in it. */
export function flawIn(field: Field, typed = ""): string | undefined {
  if (field.kind !== "number" || numberIn(field, typed) !== undefined) return undefined;
  return field.word ? `Give one number, or ${field.word}.` : "Give one number.";
}

export function nameOf({ group, label }: Field): string {
  const name = `“${label.replace(/, one a line$/, "")}”`;
  return group ? `${name} under ${group}` : name;
}

/** The paths that a form's overrides of a `scenario` may mean. */
export function overridesName({ set = "" }: Values, scenario: string): string[] {
  return [...namedBy(scenario, set)];
}

export function needsSeed(question: Question, values: Values): boolean {
  return "seed" in values && !values.seed.trim() && !question.isExact?.(values);
}

/** The scenarios that a question reads: first the one that it is about, then any proposals. */
export function scenariosOf(question: Question, values: Values, open: string): string[] {
  return question.scenarioIn ? [values.file || open, ...linesOf(values.files)] : [];
}

export function requestOf(question: Question, values: Values, open: string): Request {
  const fields: Request["fields"] = {};
  const scenarios = scenariosOf(question, values, open);
  const list = question.scenarioIn === "files";
  if (question.scenarioIn) {
    fields[values.in_duels ? "rules" : question.scenarioIn] = list
      ? scenarios
      : (scenarios[0] ?? open);
  }
  for (const field of question.fields) {
    const typed = values[field.key]?.trim() ?? "";
    add(fields, field, field.kind === "number" ? (numberIn(field, typed) ?? typed) : typed);
  }
  if (values.sweep) {
    const ends = question.fields.filter(({ key }) => key.startsWith("sweep_"));
    const range = ends.map((end) => numberIn(end, values[end.key] ?? "") || end.initial).join("..");
    fields.vary = [`${values.sweep}=${range}`, ...linesOf(values.vary)];
  }
  if (values.audit && !values.exploit && !fields.budget) fields.budget = AUDIT_GAMES;
  if (values.aim?.trim()) fields[values.direction || "maximize"] = values.aim.trim();
  return { job: question.job, fields };
}

function add(fields: Request["fields"], field: Field, value: string): void {
  const append = (key: string, items: string[]): void => {
    fields[key] = [fields[key] ?? [], items].flat().map(String);
  };
  if (!value || STEERING.includes(field.key) || field.kind === "file" || field.kind === "files")
    return;
  if (field.setting) {
    if (value !== field.initial) append(field.setting[0], [`${field.setting[1]}=${value}`]);
  } else if (field.kind === "lines" || field.key in fields) append(field.key, linesOf(value));
  else fields[field.key] = field.kind === "flag" || value;
}
