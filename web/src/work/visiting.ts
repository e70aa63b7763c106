// Opening a link, leaving it, and keeping what was made of it.
import type { Values } from "../questions/fields";
import { forgetInquiries } from "../questions/inquiry";
import { linesOf, overridesName, requestOf, scenariosOf } from "../questions/request";
import { DUEL, ODDS, OF_A_SCENARIO } from "../questions/table";
import type { Link } from "./link";
import { only, sharedFolder, withAllNamed } from "./paths";
import { forget, type Forms, keyOf, restored, type Work } from "./storage";
import {
  areSameFiles,
  change,
  complain,
  enter,
  formsByScenario,
  FRESH,
  newFolder,
  notice,
  openLink,
  openScenario,
  unshipped,
  unstored,
  valuesOf,
  work,
  writeFiles,
} from "./store";

const KEPT_DUEL = `# A duel from a link. Its fighters and rules are in the form of the question Odds.
title = "A shared duel"
players = { Attacker = {}, Defender = {} }
`;

function workOf({ question, values, scenario, files }: Link): Work {
  const asked: Work = { ...FRESH, view: "duel", values: { [question]: values } };
  if (question === DUEL.id || !scenario) return asked;
  return { ...asked, view: "scenario", question, scenario, files: unshipped(files) };
}

function keptWork(link: string | undefined): Work | undefined {
  try {
    return unstored.get(keyOf(link)) ?? restored(link);
  } catch {
    complain("The work that this browser kept could not be read, so the page starts afresh.");
    return undefined;
  }
}

/** Opens a link, with what the visitor has made of it, or else their own work. */
export function visit(link: { fragment: string; link: Link } | undefined): void {
  const opened = link && { fragment: link.fragment, sent: workOf(link.link) };
  enter(opened, keptWork(opened?.fragment) ?? opened?.sent ?? FRESH);
}

export function leaveLink(): void {
  notice.value = undefined;
  enter(undefined, keptWork(undefined) ?? FRESH);
}

/** Copies the scenarios of a link into a new folder, with their forms. It gives the open one's path. */
function copyScenarios(linked: Work): string {
  const [all, forms] = [{ ...SHIPPED_FILES, ...linked.files }, formsByScenario(linked)];
  const named = Object.entries(forms).flatMap(([scenario, values]) =>
    OF_A_SCENARIO.flatMap((question) => {
      const isUsed = scenario === linked.scenario || question.id in values;
      const form = valuesOf(question, values);
      return isUsed
        ? [...scenariosOf(question, form, scenario), scenario, ...overridesName(form, scenario)]
        : [];
    }),
  );
  const files = only(all, withAllNamed(all, [...Object.keys(linked.files), ...named]));
  const [folder, shared] = [newFolder(), sharedFolder(Object.keys(files))];
  const moved = (path: string): string => folder + path.slice(shared.length);
  const movedValues = (values: Values): Values => {
    const paths = ["file", "files"].filter((key) => values[key]);
    const entries = paths.map((key) => [key, linesOf(values[key]).map(moved).join("\n")] as const);
    return { ...values, ...Object.fromEntries(entries) };
  };
  const movedForms = (values: Forms): Forms =>
    Object.fromEntries(Object.entries(values).map(([id, it]) => [id, movedValues(it)]));
  const parked = Object.entries(forms)
    .filter(([scenario]) => scenario in files)
    .map(([scenario, values]) => [moved(scenario), movedForms(values)] as const);
  writeFiles(Object.fromEntries(Object.entries(files).map(([path, text]) => [moved(path), text])));
  change({ parked: { ...work.value.parked, ...Object.fromEntries(parked) } });
  return moved(linked.scenario);
}

/** There is only one form for a duel. If the visitor has filled it in, this one gets a file. */
function copyDuel(values: Values): void {
  const isAsHere = (other: Values): boolean =>
    JSON.stringify(other) === JSON.stringify(valuesOf(DUEL));
  if (isAsHere(values) || isAsHere(valuesOf(DUEL, {}))) {
    change({ view: "duel", values: { ...work.value.values, [DUEL.id]: values } });
    return;
  }
  const fields = Object.entries(requestOf(DUEL, values, "").fields).map(([key, value]) => {
    const separator = key === "attacker" || key === "defender" ? ", " : "\n";
    return [key, value === true ? "yes" : [value].flat().join(separator)] as const;
  });
  const path = `${newFolder()}duel.toml`;
  writeFiles({ [path]: KEPT_DUEL });
  openScenario(path);
  const forms = { ...work.value.values, [ODDS.id]: Object.fromEntries(fields) };
  change({ view: "scenario", question: ODDS.id, values: forms });
}

/** Once its copy is safe, a link is again as it was sent. */
function release(fragment: string): void {
  if (unstored.has(keyOf(undefined))) return;
  forget(fragment);
  unstored.delete(keyOf(fragment));
  forgetInquiries([fragment]);
}

/** Adds the link, as the visitor has left it, to their own work, and goes on there. */
export function keepLink(): void {
  const [link, linked] = [openLink.value, work.value];
  if (!link) return;
  leaveLink();
  const duel = valuesOf(DUEL, linked.values);
  if (link.sent.view === "duel" || Object.keys(linked.values[DUEL.id] ?? {}).length > 0)
    copyDuel(duel);
  const hasFiles = Object.keys(linked.files).length > 0;
  if (hasFiles || [link.sent.view, linked.view].includes("scenario")) {
    const scenario = copyScenarios(linked);
    if (link.sent.view === "scenario" || linked.view === "scenario") {
      openScenario(scenario);
      change({ view: "scenario", question: linked.question });
    }
  }
  release(link.fragment);
}

/** Goes back to what the sender saw. Files that the visitor has changed join their own work. */
export function showAsSent(): void {
  const [link, linked] = [openLink.value, work.value];
  if (!link) return;
  if (!areSameFiles(link.sent.files, linked.files)) {
    enter(undefined, keptWork(undefined) ?? FRESH);
    const copy = copyScenarios(linked).replace(/^mine\//, "");
    if (unstored.has(keyOf(undefined))) {
      enter(link, linked);
      return;
    }
    notice.value = { text: `Your version is kept in your own work, as ${copy}.`, isBad: false };
  }
  release(link.fragment);
  enter(link, link.sent);
}
