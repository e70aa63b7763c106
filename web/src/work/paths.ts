// Paths, and which files name which.

export type Texts = Record<string, string>;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last slash, if it has one. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** The deepest folder that holds all of `paths`. */
export function sharedFolder(paths: string[]): string {
  let folder = folderOf(paths[0] ?? "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

export function isScenario(path: string): boolean {
  return /\.toml$/i.test(path);
}

function resolved(folder: string, written: string): string {
  const parts: string[] = [];
  for (const part of `${folder}${written.trim()}`.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Every path that some `text` of the file at `path` may mean. The text need not be valid. */
export function namedBy(path: string, text: string): Set<string> {
  const lines = text.split("\n").filter((line) => !/^\s*#/.test(line));
  const pieces = lines.flatMap((line) =>
    [/"/, /'/, /=|\bfrom\s|\s#|"|\\n/].flatMap((separator) => line.split(separator)),
  );
  return new Set(pieces.map((piece) => resolved(folderOf(path), piece)));
}

/** Those of `roots` that exist, and every file that they name, however indirectly. */
export function withAllNamed(files: Texts, roots: Iterable<string>): string[] {
  const exists = (path: string): boolean => Object.hasOwn(files, path);
  const found = new Set([...roots].filter(exists));
  for (const path of found) {
    if (!isScenario(path)) continue;
    for (const named of namedBy(path, files[path] ?? "")) if (exists(named)) found.add(named);
  }
  return [...found];
}

export function moved(files: Texts, to: (path: string) => string): Texts {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [to(path), text]));
}

export function only(files: Texts, paths: string[]): Texts {
  const wanted = new Set(paths);
  return Object.fromEntries(Object.entries(files).filter(([path]) => wanted.has(path)));
}

/**
 * Gives each of some loose files the path by which a scenario among them names it, since a browser
 * does not tell which folders they came from.
 */
export function inTheirFolders(files: Texts, root: string): { files: Texts; root: string } {
  // It is deep enough for any `..`, and what is not needed of it is cut off again.
  const DEEP = "files/".repeat(16);
  const paths = new Map([[root, DEEP + root]]);
  for (const [given, path] of paths) {
    if (!isScenario(given)) continue;
    for (const named of namedBy(path, files[given] ?? "")) {
      const found = [named.replace(DEEP, ""), baseName(named)].find((it) =>
        Object.hasOwn(files, it),
      );
      if (found && !paths.has(found)) paths.set(found, named);
    }
  }
  const pathOf = (given: string): string => paths.get(given) ?? DEEP + given;
  const shared = sharedFolder([DEEP, ...Object.keys(files).map(pathOf)]);
  const placed = (given: string): string => pathOf(given).slice(shared.length);
  return { files: moved(files, placed), root: placed(root) };
}

/** The first paragraph of the comment that opens a scenario. */
export function summaryOf(text: string): string | undefined {
  return /^(?:# .*\n)+/.exec(text)?.[0].replace(/\n?# /g, " ").trim();
}
