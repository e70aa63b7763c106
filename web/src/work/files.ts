// Making, opening and discarding the visitor's files.
import { messageOf } from "../engine/client";
import { forgetInquiries } from "../questions/inquiry";
import { baseName, folderOf, isScenario, namedBy, type Texts, withAllNamed } from "./paths";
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

/** Writes a file that amends the open scenario, shows it, and gives its path. */
export function startProposal(): string {
  const { scenario } = work.value;
  const stem = `${scenario.replace(/\.toml$/, "")}-proposed`;
  let path = `${stem}.toml`;
  for (let number = 2; path in allFiles.value; number++) path = `${stem}-${number}.toml`;
  const include = `include = [${JSON.stringify(baseName(scenario))}]`;
  writeFiles({
    [path]: `# Whatever is written here is laid over the rules as they are now.\n${include}\n\n[rules]\nopening_bonus = 0\n`,
  });
  change({ shown: path });
  return path;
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

/** Whether the open scenario names a file of this `path` beside it. */
function isAwaited(path: string): boolean {
  const { scenario } = work.value;
  return namedBy(scenario, allFiles.value[scenario] ?? "").has(folderOf(scenario) + path);
}

/** Files that the open scenario names go beside it. Any others get a folder of their own. */
function place(chosen: Texts): void {
  const [{ scenario, files }, paths] = [work.value, Object.keys(chosen)];
  const inside = (folder: string): Texts =>
    Object.fromEntries(Object.entries(chosen).map(([path, text]) => [folder + path, text]));
  if (paths.length > 0 && paths.every(isAwaited)) {
    const beside = inside(folderOf(scenario));
    const replaced = Object.keys(beside).filter(
      (path) => path in files && files[path] !== beside[path],
    );
    if (replaced.length === 0 || confirm(`Replace ${replaced.join(" and ")}?`)) writeFiles(beside);
    return;
  }
  const scenarios = paths.filter(isScenario);
  const included = new Set(scenarios.flatMap((path) => withAllNamed(chosen, [path]).slice(1)));
  const root = scenarios.find((path) => !included.has(path)) ?? scenarios[0];
  if (!root)
    throw new Error(
      "None of these files is a scenario. Choose a .toml file, together with its includes and its roster.",
    );
  const folder = newFolder();
  writeFiles(inside(folder));
  openScenario(folder + root);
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
    complain(messageOf(thrown));
  }
}
