// The list of the visitor's files, the examples and the library.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { baseName, isScenario, summaryOf } from "../work/paths";
import { changedLinks, shared } from "../work/storage";
import { change, openLink, openScenario, visits, work } from "../work/store";

const SHELVES = { examples: "Examples", library: "Real rules", studies: "Studies" };

/** A rule of the library has no script, so it is played through the ruling that tests it. */
function playedBy(path: string): string {
  const ruling = path.replace(/^library\//, "library/rulings/");
  return ruling in SHIPPED_FILES ? ruling : path;
}

function nameOf(path: string): string {
  const words = baseName(path)
    .replace(/\.toml$/, "")
    .replaceAll("-", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function shelves(): [name: string, paths: string[]][] {
  const own = Object.keys(work.value.files).filter((path) => !(path in SHIPPED_FILES));
  const shipped = Object.entries(SHELVES).map(([folder, name]): [string, string[]] => [
    name,
    Object.keys(SHIPPED_FILES).filter(
      (path) => path === `${folder}/${baseName(path)}` && path.endsWith(".toml"),
    ),
  ]);
  return own.length > 0 ? [["Your files", own.sort()], ...shipped] : shipped;
}

/** The way back to a link that was changed and left, for a visitor who no longer has it. */
function ChangedLinks(): JSX.Element | null {
  const links = useMemo(() => {
    const others = changedLinks().filter((it) => it !== openLink.value?.fragment);
    return others.map((fragment) => ({ fragment, left: shared(fragment) }));
  }, [visits.value]);
  if (links.length === 0) return null;
  return (
    <section>
      <h2>Links you changed</h2>
      <ul>
        {links.map(({ fragment, left }) => (
          <li key={fragment}>
            <button onClick={() => (location.hash = fragment)}>
              {left?.view === "scenario" ? baseName(left.scenario) : "A duel"}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Catalogue(): JSX.Element {
  // On a wide screen the list is always in view.
  const [isOpen, setOpen] = useState(false);
  const open = (path: string): void => {
    if (isScenario(path)) openScenario(playedBy(path), path);
    else change({ shown: path });
    setOpen(false);
  };
  return (
    <nav class={isOpen ? "catalogue open" : "catalogue"} aria-label="Scenarios">
      <button class="unfold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Examples and real rules
      </button>
      <ChangedLinks />
      {shelves().map(([name, paths]) => (
        <section key={name}>
          <h2>{name}</h2>
          <ul>
            {paths.map((path) => (
              <li key={path}>
                <button
                  aria-current={playedBy(path) === work.value.scenario}
                  title={summaryOf(SHIPPED_FILES[path] ?? "") ?? path}
                  onClick={() => open(path)}
                >
                  {path in SHIPPED_FILES ? nameOf(path) : path.replace(/^mine\//, "")}
                  {path in SHIPPED_FILES && path in work.value.files && <small> edited</small>}
                </button>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </nav>
  );
}
