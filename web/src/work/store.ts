// The visitor's work, and where it is kept. Their own is in localStorage. What they make of a link
// is in sessionStorage, so that it survives a reload and replaces nothing.
import { batch, computed, signal } from "@preact/signals";
import * as v from "valibot";
import { messageOf } from "../engine/client";
import type { Values } from "../questions/fields";
import { inquiryOf } from "../questions/inquiry";
import { filledIn } from "../questions/request";
import { DUEL, OF_A_SCENARIO, type Question, STORY } from "../questions/table";
import { decodeLink, type Link } from "./link";
import { sharedFolder } from "./transfer";

const OWN_KEY = "sconce.work.v1";
const LINK_KEY = "sconce.link.v1";

const Work = v.object({
  view: v.picklist(["duel", "scenario", "referee"]),
  /** Only those that are not as shipped. */
  files: v.record(v.string(), v.string()),
  scenario: v.string(),
  /** The file in the editor, if that is not the scenario itself. */
  shown: v.optional(v.string()),
  question: v.string(),
  /** What was typed in each question's form. */
  values: v.record(v.string(), v.record(v.string(), v.string())),
});
export type Work = v.InferOutput<typeof Work>;

export const FIRST_SCENARIO = "examples/starter.toml";
const FRESH: Work = {
  view: "duel",
  files: {},
  scenario: FIRST_SCENARIO,
  question: STORY.id,
  values: {},
};

export const work = signal(FRESH);
/** The fragment of the link that is open, if one is. */
export const openLink = signal<string | undefined>(undefined);
/** Counts the changes of address. Each starts the view afresh. */
export const visits = signal(0);
/** Something that the visitor must be told, above the page. */
export const notice = signal<string | undefined>(undefined);

const ownFiles = computed(() => work.value.files);
export const allFiles = computed(() => ({ ...SHIPPED_FILES, ...ownFiles.value }));
export const scenarioQuestion = computed(
  () => OF_A_SCENARIO.find(({ id }) => id === work.value.question) ?? STORY,
);

export function valuesOf(question: Question): Values {
  return filledIn(question, work.value.values[question.id]);
}

export function change(changes: Partial<Work>): void {
  work.value = { ...work.value, ...changes };
  try {
    const text = JSON.stringify({ ...work.value, link: openLink.value });
    if (openLink.value) sessionStorage.setItem(LINK_KEY, text);
    else localStorage.setItem(OWN_KEY, text);
  } catch {
    notice.value =
      "This browser's storage is full or turned off, so your work will not survive a reload. Download it to keep it.";
  }
}

export function setValue(question: Question, key: string, value: string): void {
  const { values } = work.value;
  change({ values: { ...values, [question.id]: { ...values[question.id], [key]: value } } });
}

/** A file that is given no text is deleted, or becomes the shipped one again. */
export function writeFiles(written: Record<string, string | undefined>): void {
  change({ files: unshipped({ ...work.value.files, ...written }) });
}

function unshipped(files: Record<string, string | undefined>): Record<string, string> {
  const isOwn = (file: [string, string | undefined]): file is [string, string] =>
    file[1] !== undefined && file[1] !== SHIPPED_FILES[file[0]];
  return Object.fromEntries(Object.entries(files).filter(isOwn));
}

/** A folder with nothing in it. It is two deep, so that `..` leads to none of the shipped files. */
export function newFolder(): string {
  let number = 1;
  while (Object.keys(work.value.files).some((path) => path.startsWith(`mine/${number}/`))) number++;
  return `mine/${number}/`;
}

/** The forms and answers of the scenario before it go, since they name its players and measures. */
export function openScenario(scenario: string, shown = scenario): void {
  if (scenario === work.value.scenario) {
    change({ shown });
    return;
  }
  for (const { id } of OF_A_SCENARIO) inquiryOf(id).clear();
  change({ scenario, shown, values: { [DUEL.id]: work.value.values[DUEL.id] ?? {} } });
}

function stored(link?: string): Work | undefined {
  try {
    const text = link ? sessionStorage.getItem(LINK_KEY) : localStorage.getItem(OWN_KEY);
    if (text === null) return undefined;
    const kept = v.parse(
      v.object({ ...Work.entries, link: v.optional(v.string()) }),
      JSON.parse(text),
    );
    return kept.link === link ? kept : undefined;
  } catch {
    notice.value = "The work that this browser kept could not be read, so the page starts afresh.";
    return undefined;
  }
}

function workOf({ question, values, scenario, files }: Link): Work {
  const asked = { ...FRESH, values: { [question]: values } };
  if (question === DUEL.id || !scenario) return asked;
  return { ...asked, view: "scenario", question, scenario, files: unshipped(files) };
}

/** Opens the link in the address, or else the visitor's own work. */
export async function openLocation(): Promise<void> {
  const fragment = location.hash.slice(1);
  let linked: Work | undefined;
  notice.value = undefined;
  try {
    if (fragment) linked = stored(fragment) ?? workOf(await decodeLink(fragment));
  } catch (thrown) {
    notice.value = messageOf(thrown);
  }
  if (fragment !== location.hash.slice(1)) return;
  batch(() => {
    for (const { id } of [DUEL, ...OF_A_SCENARIO]) inquiryOf(id).clear();
    visits.value++;
    openLink.value = linked && fragment;
    work.value = linked ?? stored() ?? FRESH;
  });
}

export async function leaveLink(): Promise<void> {
  history.pushState(null, "", location.pathname + location.search);
  await openLocation();
}

/** Copies a link's `files` into a new folder of the visitor's own work, and goes on there. */
export async function keepLink(files: Record<string, string>): Promise<void> {
  const linked = work.value;
  await leaveLink();
  if (linked.view !== "scenario") {
    change({
      view: "duel",
      values: { ...work.value.values, [DUEL.id]: linked.values[DUEL.id] ?? {} },
    });
    return;
  }
  const [folder, shared] = [newFolder(), sharedFolder(Object.keys(files))];
  const moved = (path: string): string => path && folder + path.slice(shared.length);
  writeFiles(Object.fromEntries(Object.entries(files).map(([path, text]) => [moved(path), text])));
  openScenario(moved(linked.scenario));
  const values = Object.entries(linked.values[linked.question] ?? {}).map(
    ([key, value]): [string, string] => [
      key,
      key === "file" || key === "files" ? value.split("\n").map(moved).join("\n") : value,
    ],
  );
  change({
    view: "scenario",
    question: linked.question,
    values: { ...work.value.values, [linked.question]: Object.fromEntries(values) },
  });
}

// Another tab's files are taken in, or the next change here would write over them.
addEventListener("storage", ({ key }) => {
  const files = key === OWN_KEY && !openLink.value && stored()?.files;
  if (files && JSON.stringify(files) !== JSON.stringify(work.value.files))
    work.value = { ...work.value, files };
});
