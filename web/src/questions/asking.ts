// Asks and shares the questions of the forms.
import { outlineOf } from "../editor/checking";
import type { Request } from "../engine/types";
import { encodeLink } from "../work/link";
import { allFiles, change, setValue, valuesOf, work } from "../work/store";
import { type Asked, inquiryOf } from "./inquiry";
import { needsSeed, requestOf, scenariosOf } from "./request";
import { type Question, STORY } from "./table";

/** Puts a seed in the form, so that every worker and every reader of a link has the same one. */
async function settleSeed(question: Question): Promise<void> {
  const values = valuesOf(question);
  if (!needsSeed(question, values)) return;
  const [scenario] = scenariosOf(question, values, work.value.scenario);
  const inFile = scenario && (await outlineOf(scenario)).contents?.seed;
  setValue(question, "seed", inFile || String(crypto.getRandomValues(new Uint32Array(1))[0]));
}

export function askedNow(question: Question): Asked {
  const request = requestOf(question, valuesOf(question), work.value.scenario);
  return { files: question.scenarioIn ? allFiles.value : {}, request, isStudy: question.isStudy };
}

export async function ask(question: Question): Promise<void> {
  await settleSeed(question);
  await inquiryOf(question.id).ask(askedNow(question), !question.scenarioIn);
}

/** Opens a trial of a `study` as a story. `cell` has the settings of its cell of a sweep. */
export function watchTrial({ fields }: Request, trial: string, cell: string[]): void {
  const values = {
    seed: String(fields.seed),
    trial,
    set: [fields.set ?? [], cell].flat().join("\n"),
  };
  change({ question: STORY.id, values: { ...work.value.values, [STORY.id]: values } });
  void ask(STORY);
}

/** The scenarios of a question, with their includes and rosters. */
export async function filesOf(question: Question): Promise<Record<string, string>> {
  const scenarios = scenariosOf(question, valuesOf(question), work.value.scenario);
  const outlines = await Promise.all(scenarios.map(outlineOf));
  const paths = new Set([...scenarios, ...outlines.flatMap((outline) => outline.paths)]);
  return Object.fromEntries(Object.entries(allFiles.value).filter(([path]) => paths.has(path)));
}

export async function linkTo(question: Question): Promise<string> {
  await settleSeed(question);
  const [scenario] = scenariosOf(question, valuesOf(question), work.value.scenario);
  const values = Object.fromEntries(
    Object.entries(valuesOf(question)).filter(([key, value]) => value && key !== "file"),
  );
  const link = { question: question.id, values, scenario, files: await filesOf(question) };
  return new URL(`#${await encodeLink(link)}`, location.href).href;
}
