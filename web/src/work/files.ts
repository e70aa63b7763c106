// Making, opening and discarding the visitor's files.
import { messageOf } from "../engine/client";
import {
  allFiles,
  change,
  FIRST_SCENARIO,
  newFolder,
  notice,
  openScenario,
  work,
  writeFiles,
} from "./store";
import { baseName, folderOf, readChosen } from "./transfer";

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

export function discard(path: string): void {
  const isShipped = path in SHIPPED_FILES;
  if (!confirm(isShipped ? `Discard your changes to ${path}?` : `Delete ${path}?`)) return;
  writeFiles({ [path]: undefined });
  if (!isShipped && path === work.value.scenario) openScenario(FIRST_SCENARIO);
}

/** Files that the open scenario names go beside it. Any others get a folder of their own. */
function place(chosen: [path: string, text: string][]): void {
  const { scenario, files } = work.value;
  const inside = (folder: string): Record<string, string> =>
    Object.fromEntries(chosen.map(([path, text]) => [folder + path, text]));
  const open = allFiles.value[scenario] ?? "";
  if (
    chosen.length > 0 &&
    chosen.every(([path]) => open.includes(`"${path}"`) || open.includes(`'${path}'`))
  ) {
    const beside = inside(folderOf(scenario));
    const replaced = Object.keys(beside).filter(
      (path) => path in files && files[path] !== beside[path],
    );
    if (replaced.length === 0 || confirm(`Replace ${replaced.join(" and ")}?`)) writeFiles(beside);
    return;
  }
  const scenarios = chosen.map(([path]) => path).filter((path) => /\.toml$/i.test(path));
  const isIncluded = (path: string): boolean =>
    chosen.some(
      ([other, text]) =>
        other !== path &&
        [`${baseName(path)}"`, `${baseName(path)}'`].some((it) => text.includes(it)),
    );
  const root = scenarios.find((path) => !isIncluded(path)) ?? scenarios[0];
  if (!root)
    throw new Error(
      "None of these files is a scenario. Choose a .toml file, together with its includes and its roster.",
    );
  const folder = newFolder();
  writeFiles(inside(folder));
  openScenario(folder + root);
}

export async function openChosen(chosen: File[]): Promise<void> {
  notice.value = undefined;
  try {
    place(await readChosen(chosen));
  } catch (thrown) {
    notice.value = messageOf(thrown);
  }
}
