// Where work is kept. The visitor's own work and each link are a space of their own. The tabs share
// a space's files, in localStorage. Each tab's place and forms are in its sessionStorage, and the
// latest are in localStorage too, for a new tab to start from.
import * as v from "valibot";

const OWN_KEY = "sconce.work.v1";
const LINK_PREFIX = "sconce.link.v2.";
/** An earlier version kept one link's work here, in sessionStorage. */
const OLD_LINK_KEY = "sconce.link.v1";

export const VIEWS = ["home", "duel", "scenario", "referee"] as const;

const Forms = v.record(v.string(), v.record(v.string(), v.string()));
const Work = v.object({
  view: v.picklist(VIEWS),
  /** Only those that are not as shipped. */
  files: v.record(v.string(), v.string()),
  scenario: v.string(),
  /** The file in the editor, if that is not the scenario itself. */
  shown: v.optional(v.string()),
  question: v.string(),
  /** What was typed in each question's form. */
  values: Forms,
  /** The forms of the scenarios that are not open. */
  parked: v.optional(v.record(v.string(), Forms), {}),
});
export type Work = v.InferOutput<typeof Work>;
export type Forms = v.InferOutput<typeof Forms>;

/** `link` is a link's fragment, or nothing for the visitor's own work. */
export function keyOf(link: string | undefined): string {
  return link ? LINK_PREFIX + link : OWN_KEY;
}

/** It throws if what is there cannot be read. */
function read(storage: Storage, key: string): Work | undefined {
  const text = storage.getItem(key);
  return text === null ? undefined : v.parse(Work, JSON.parse(text));
}

/** The work as any tab last left it. */
export function shared(link: string | undefined): Work | undefined {
  try {
    return read(localStorage, keyOf(link));
  } catch {
    return undefined;
  }
}

/** The work as this tab left it, with the files as they are now. It throws if it cannot be read. */
export function restored(link: string | undefined): Work | undefined {
  const [all, own] = [read(localStorage, keyOf(link)), read(sessionStorage, keyOf(link))];
  if (all)
    return own ? { ...own, files: all.files, parked: { ...all.parked, ...own.parked } } : all;
  const isOld = link && sessionStorage.getItem(OLD_LINK_KEY)?.includes(JSON.stringify(link));
  return isOld ? read(sessionStorage, OLD_LINK_KEY) : undefined;
}

/** Both throw if the storage is full or turned off. */
export function keepInTab(link: string | undefined, work: Work): void {
  sessionStorage.setItem(keyOf(link), JSON.stringify({ ...work, files: {} }));
}

export function keepForAll(link: string | undefined, work: Work): void {
  localStorage.setItem(keyOf(link), JSON.stringify(work));
}

export function forget(link: string): void {
  try {
    for (const storage of [localStorage, sessionStorage]) storage.removeItem(keyOf(link));
    if (restored(link)) sessionStorage.removeItem(OLD_LINK_KEY);
  } catch {
    // A storage that is turned off holds nothing.
  }
}

/** The fragments of the links that the visitor has changed. */
export function changedLinks(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(LINK_PREFIX));
    return keys.map((key) => key.slice(LINK_PREFIX.length)).sort();
  } catch {
    return [];
  }
}
