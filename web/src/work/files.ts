// Making, opening and discarding the visitor's files.
import { EngineError, messageOf } from "../engine/client";
import { plainly } from "../questions/blame";
import { forgetInquiries } from "../questions/inquiry";
import { STORY } from "../questions/table";
import { isPlainPath } from "./link";
import {
  baseName,
  folderOf,
  inTheirFolders,
  isScenario,
  moved,
  namedBy,
  type Texts,
  withAllNamed,
} from "./paths";
import {
  addressOf,
  allFiles,
  change,
  complain,
  FIRST_SCENARIO,
  newFolder,
  notice,
  openScenario,
  work,
  writeFiles,
} from "./store";
import { readChosen } from "./transfer";

const NEW_SCENARIO = `title = "A new rule"
script = '''
Alice attack Bob
settle
'''

[abilities.Thorns]
on.take_damage = ["calm += 1"]

[players]
Alice = {}
Bob = { abilities = ["Thorns"] }

[measures]
bob_lives = "Bob.alive"
`;

export function startScenario(): void {
  const path = `${newFolder()}scenario.toml`;
  writeFiles({ [path]: NEW_SCENARIO });
  openScenario(path);
}

/** A new file beside `scenario` that includes it, and lays `toml` over it. */
export function overlay(
  scenario: string,
  suffix: string,
  toml: string,
): [path: string, text: string] {
  const stem = `${scenario.replace(/\.toml$/, "")}-${suffix}`;
  let path = `${stem}.toml`;
  for (let number = 2; path in allFiles.value; number++) path = `${stem}-${number}.toml`;
  const include = `include = [${JSON.stringify(baseName(scenario))}]`;
  return [
    path,
    `# Whatever is written here is laid over the rules as they are now.\n${include}\n\n${toml}`,
  ];
}

/** Writes a file that amends the open scenario, shows it, and gives its path. */
export function startProposal(): string {
  const [path, text] = overlay(work.value.scenario, "proposed", "[rules]\nopening_bonus = 0\n");
  writeFiles({ [path]: text });
  change({ shown: path });
  return path;
}

/** Opens the scenario with an exploit's policy laid over it, and with the same forms. */
export function adoptPolicy(adoption: string): void {
  const { scenario, values } = work.value;
  const [path, text] = overlay(scenario, "exploited", adoption);
  writeFiles({ [path]: text });
  openScenario(path);
  change({ values, question: STORY.id });
  notice.value = {
    text: `The policy is in ${baseName(path)}, which is now open. ${baseName(scenario)} is unchanged.`,
    isBad: false,
  };
}

/** The rosters of a scenario that no other has. */
function rostersOnlyOf(path: string): string[] {
  const { files } = work.value;
  const others = Object.keys(files).filter((it) => it !== path && isScenario(it));
  const needed = new Set(others.flatMap((it) => [...namedBy(it, files[it] ?? "")]));
  const named = isScenario(path) ? [...namedBy(path, files[path] ?? "")] : [];
  return named.filter(
    (it) =>
      Object.hasOwn(files, it) && !isScenario(it) && !needed.has(it) && !(it in SHIPPED_FILES),
  );
}

export function discard(path: string): void {
  if (path in SHIPPED_FILES) {
    if (confirm(`Discard your changes to ${path}?`)) writeFiles({ [path]: undefined });
    return;
  }
  const paths = [path, ...rostersOnlyOf(path)];
  if (!confirm(`Delete ${paths.join(" and ")}?`)) return;
  if (path === work.value.scenario) openScenario(FIRST_SCENARIO);
  writeFiles(Object.fromEntries(paths.map((it) => [it, undefined])));
  // A later file may get the same path.
  const parked = Object.entries(work.value.parked).filter(([it]) => it !== path);
  change({ parked: Object.fromEntries(parked) });
  forgetInquiries(addressOf(path));
}

/** Where the open scenario, or a file that it includes, looks for a chosen file. */
function awaitedAt(given: string): string | undefined {
  const [{ scenario }, all] = [work.value, allFiles.value];
  const readers = withAllNamed(all, [scenario]).filter(isScenario);
  const named = readers.flatMap((path) => [...namedBy(path, all[path] ?? "")]);
  return (
    named.find((it) => it === folderOf(scenario) + given) ??
    named.find((it) => baseName(it) === given && isPlainPath(it) && !(it in SHIPPED_FILES))
  );
}

function isAwaited(given: string): boolean {
  return awaitedAt(given) !== undefined;
}

/** Files that the open scenario names go where it looks. Any others get a folder of their own. */
function place(chosen: Texts): void {
  const [{ files }, paths] = [work.value, Object.keys(chosen)];
  if (paths.length > 0 && paths.every(isAwaited)) {
    const beside = moved(chosen, (path) => awaitedAt(path) ?? path);
    const replaced = Object.keys(beside).filter(
      (path) => path in files && files[path] !== beside[path],
    );
    if (replaced.length === 0 || confirm(`Replace ${replaced.join(" and ")}?`)) writeFiles(beside);
    return;
  }
  const scenarios = paths.filter(isScenario);
  const included = new Set(
    scenarios.flatMap((path) =>
      [...namedBy(path, chosen[path] ?? "")]
        .flatMap((it) => [it, baseName(it)])
        .filter((it) => it !== path),
    ),
  );
  const root = scenarios.find((path) => !included.has(path)) ?? scenarios[0];
  if (!root)
    throw new Error(
      "None of these files is a scenario. Choose a .toml file, together with its includes and its roster.",
    );
  const [folder, laid] = [newFolder(), inTheirFolders(chosen, root)];
  writeFiles(moved(laid.files, (path) => folder + path));
  openScenario(folder + laid.root);
}

export async function openChosen(chosen: File[]): Promise<void> {
  const MOST_NAMED = 5;
  notice.value = undefined;
  try {
    const { texts, unread } = await readChosen(chosen, isAwaited);
    const names = unread.slice(0, MOST_NAMED).join(", ");
    const more = unread.length > MOST_NAMED ? ` and ${unread.length - MOST_NAMED} more` : "";
    if (names)
      notice.value = {
        text: `Left out, since no scenario reads them: ${names}${more}.`,
        isBad: false,
      };
    place(texts);
  } catch (thrown) {
    complain(
      thrown instanceof EngineError
        ? plainly(thrown).join(" ").replaceAll("`", "")
        : messageOf(thrown),
    );
  }
}
