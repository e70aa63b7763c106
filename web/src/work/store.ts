// The work that is open: the visitor's own, or what they have made of a link.
import { batch, computed, signal } from "@preact/signals";
import type { Values } from "../questions/fields";
import { type Inquiry, inquiryAt } from "../questions/inquiry";
import { filledIn } from "../questions/request";
import { DUEL, OF_A_SCENARIO, type Question, STORY } from "../questions/table";
import type { Texts } from "./paths";
import { type Forms, keepForAll, keepInTab, keyOf, shared, type Work } from "./storage";

export const FIRST_SCENARIO = "examples/starter.toml";
export const FRESH: Work = {
  view: "home",
  files: {},
  scenario: FIRST_SCENARIO,
  question: STORY.id,
  values: {},
  parked: {},
};

export const work = signal(FRESH);
/** The link that is open, if one is, and its work as it was sent. */
export const openLink = signal<{ fragment: string; sent: Work } | undefined>(undefined);
/** Counts the times that a space is entered. Each starts the view afresh. */
export const visits = signal(0);
/** Something that the visitor must be told, above the page. */
export const notice = signal<{ text: string; isBad: boolean } | undefined>(undefined);

/** The files that have been written or deleted here, and are not yet in the storage. */
let unsaved: Record<string, string | undefined> = {};
/** The work of each space that the storage could not take, for as long as this page lives. */
export const unstored = new Map<string, Work>();

const ownFiles = computed(() => work.value.files);
export const allFiles = computed(() => ({ ...SHIPPED_FILES, ...ownFiles.value }));
export const scenarioQuestion = computed(
  () => OF_A_SCENARIO.find(({ id }) => id === work.value.question) ?? STORY,
);

export function complain(text: string): void {
  notice.value = { text, isBad: true };
}

export function valuesOf(question: Question, values = work.value.values): Values {
  return filledIn(question, values[question.id]);
}

/** The open space and a scenario in it. Each has answers of its own. */
export function addressOf(scenario: string): string[] {
  return [openLink.value?.fragment ?? "", scenario];
}

export function inquiryOf({ id, scenarioIn }: Question): Inquiry {
  return inquiryAt([...addressOf(scenarioIn ? work.value.scenario : ""), id]);
}

export function areSameFiles(one: Texts, other: Texts): boolean {
  return Object.keys({ ...one, ...other }).every((path) => one[path] === other[path]);
}

/** The forms of each scenario, whether or not it is open. */
export function formsByScenario({ parked, scenario, values }: Work): Record<string, Forms> {
  return { ...parked, [scenario]: values };
}

/** Whether a link is open, and its files or its forms are no longer the sender's. */
export const isLinkChanged = computed(() => {
  const sent = openLink.value?.sent;
  if (!sent) return false;
  const differs = (question: Question, values: Forms, original: Forms): boolean =>
    JSON.stringify(valuesOf(question, values)) !== JSON.stringify(valuesOf(question, original));
  return (
    !areSameFiles(sent.files, work.value.files) ||
    differs(DUEL, work.value.values, sent.values) ||
    Object.entries(formsByScenario(work.value)).some(([scenario, values]) =>
      OF_A_SCENARIO.some((it) =>
        differs(it, values, scenario === sent.scenario ? sent.values : {}),
      ),
    )
  );
});

export function unshipped(files: Record<string, string | undefined>): Texts {
  const isOwn = (file: [string, string | undefined]): file is [string, string] =>
    file[1] !== undefined && file[1] !== SHIPPED_FILES[file[0]];
  return Object.fromEntries(Object.entries(files).filter(isOwn));
}

/** Takes in what other tabs have done to the files, under what has been done here. */
function takeIn(stored: Work | undefined): void {
  const files = unshipped({ ...(stored ?? work.value).files, ...unsaved });
  if (!areSameFiles(files, work.value.files)) work.value = { ...work.value, files };
}

function store(): void {
  const link = openLink.value?.fragment;
  const stored = shared(link);
  takeIn(stored);
  try {
    if (stored || !link || isLinkChanged.value) {
      const { parked, files } = work.value;
      const forms = Object.entries({ ...(stored && formsByScenario(stored)), ...parked });
      const living = forms.filter(([path]) => path in files || path in SHIPPED_FILES);
      keepForAll(link, { ...work.value, parked: Object.fromEntries(living) });
    }
    unsaved = {};
    unstored.delete(keyOf(link));
    keepInTab(link, work.value);
  } catch {
    unstored.set(keyOf(link), work.value);
    complain(
      "This browser's storage is full or turned off, so your work will not survive a reload. Download it to keep it.",
    );
  }
}

export function change(changes: Partial<Work>): void {
  batch(() => {
    work.value = { ...work.value, ...changes };
    store();
  });
}

/** Turns to the work of another space, or to the same one afresh. */
export function enter(link: typeof openLink.value, entered: Work): void {
  batch(() => {
    visits.value++;
    openLink.value = link;
    work.value = entered;
  });
  unsaved = unstored.has(keyOf(link?.fragment)) ? entered.files : {};
  try {
    // From now on this tab has a place of its own, whatever the others do.
    keepInTab(link?.fragment, entered);
  } catch {
    // The first change says so.
  }
}

export function setValue(question: Question, key: string, value: string): void {
  const { values } = work.value;
  change({ values: { ...values, [question.id]: { ...values[question.id], [key]: value } } });
}

export function resetForm({ id }: Question): void {
  change({ values: { ...work.value.values, [id]: {} } });
}

/** A file that is given no text is deleted, or becomes the shipped one again. */
export function writeFiles(written: Record<string, string | undefined>): void {
  unsaved = { ...unsaved, ...written };
  change({});
}

/** A folder with nothing in it. It is two deep, so that `..` leads to none of the shipped files. */
export function newFolder(files = work.value.files): string {
  let number = 1;
  while (Object.keys(files).some((path) => path.startsWith(`mine/${number}/`))) number++;
  return `mine/${number}/`;
}

/** Each scenario has forms of its own, since they name its players and measures. */
export function openScenario(scenario: string, shown = scenario): void {
  const { [scenario]: forms, ...parked } = formsByScenario(work.value);
  const duel = work.value.values[DUEL.id] ?? {};
  change({ scenario, shown, parked, values: { ...forms, [DUEL.id]: duel } });
}

addEventListener("storage", ({ key }) => {
  const link = openLink.value?.fragment;
  if (key === keyOf(link)) takeIn(shared(link));
});
