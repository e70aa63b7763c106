// Asks and shares the questions of the forms. It never writes into one.
import { outlineOf } from "../editor/checking";
import { encodeLink } from "../work/link";
import { only, type Texts, withAllNamed } from "../work/paths";
import { allFiles, inquiryOf, valuesOf, work } from "../work/store";
import type { Values } from "./fields";
import { type Asked, freshSeed, Inquiry } from "./inquiry";
import { flawIn, nameOf, needsSeed, overridesName, requestOf, scenariosOf } from "./request";
import { type Question, STORY } from "./table";

/** The files that a form reads, with their includes and rosters, and the seed of the first. */
export async function readBy(
  question: Question,
  values: Values,
): Promise<{ files: Texts; seed?: string | null }> {
  const [all, open] = [allFiles.value, work.value.scenario];
  const scenarios = scenariosOf(question, values, open);
  const outlines = await Promise.all(scenarios.map((path) => outlineOf(all, path)));
  const read = [...scenarios, ...outlines.flatMap((outline) => outline.paths)];
  // The engine stops reading at an error, and knows nothing of the form.
  const broken = outlines.some((outline) => !outline.contents) ? read : [];
  const inForm = scenarios.flatMap((path) => overridesName(values, path));
  const named = withAllNamed(all, [...broken, ...inForm]);
  return { files: only(all, [...read, ...named]), seed: outlines[0]?.contents?.seed };
}

/** The form with a seed, so that every worker and every reader of a link has the same one. */
async function settled(question: Question): Promise<{ values: Values; files: Texts }> {
  const [values, drawn] = [valuesOf(question), inquiryOf(question).drawnSeed.value];
  const { files, seed } = await readBy(question, values);
  return {
    values: needsSeed(question, values) ? { ...values, seed: seed ?? drawn } : values,
    files,
  };
}

/** Whether the form or a file is no longer what an answer was worked out from. */
export function isOutdated({ inputs }: Asked, question: Question): boolean {
  const request = requestOf(question, valuesOf(question), work.value.scenario);
  return (
    JSON.stringify(request) !== JSON.stringify(inputs?.request) ||
    Object.entries(inputs?.files ?? {}).some(([path, text]) => allFiles.value[path] !== text)
  );
}

function firstFlaw(question: Question): string | undefined {
  const values = valuesOf(question);
  const field = question.fields.find((it) => flawIn(it, values[it.key]));
  return field && `${nameOf(field)} cannot be read. ${flawIn(field, values[field.key]) ?? ""}`;
}

/** With `keepsResult`, the last result stays in view until the new one comes. */
export async function ask(question: Question, keepsResult = false): Promise<void> {
  const [inquiry, flaw] = [inquiryOf(question), firstFlaw(question)];
  if (flaw) {
    inquiry.refuse({ message: flaw });
    return;
  }
  // To ask the very same again is to ask for other luck.
  const last = (inquiry.result.value ?? inquiry.sitting.value)?.asked;
  if (last && needsSeed(question, valuesOf(question)) && !isOutdated(last, question))
    inquiry.drawnSeed.value = freshSeed();
  const [all, open] = [allFiles.value, work.value.scenario];
  const request = requestOf(question, valuesOf(question), open);
  const asking = settled(question).then(({ values, files }) => ({
    files: question.scenarioIn ? all : {},
    request: requestOf(question, values, open),
    inputs: { request, files },
  }));
  await inquiry.ask(asking, keepsResult);
}

/** Tells a trial of a `study`, from the files that it had. `changes` are to the request of the story. */
export function watchTrial(
  study: Inquiry,
  { files, request }: Asked,
  name: string,
  changes: { trial: string; file?: string; set?: string[] },
): void {
  const { file = "", seed = "", set = [] } = request.fields;
  const fields = { file, seed, ...changes, set: [set, changes.set ?? []].flat().map(String) };
  const story = new Inquiry();
  study.trial.value = { name, story };
  void story.ask({ files, request: { job: STORY.job, fields } });
}

export async function linkTo(question: Question): Promise<string> {
  const flaw = firstFlaw(question);
  if (flaw) throw new Error(flaw);
  const [scenario] = scenariosOf(question, valuesOf(question), work.value.scenario);
  const { values, files } = await settled(question);
  const given = Object.entries(values).filter(([key, value]) => value && key !== "file");
  const link = { question: question.id, values: Object.fromEntries(given), scenario, files };
  return new URL(`#${await encodeLink(link)}`, location.href).href;
}
