// Files on their way to and from the visitor's disk.
import { strToU8, unzipSync, zipSync } from "fflate";
import { isPlainPath } from "./link";

const MOST_BYTES = 4 << 20;
const TOO_LARGE =
  "These files hold over 4 MiB, which is too large for a browser. Run `sconce run FILE` on your own machine instead.";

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

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file goes as it is. Several go in a zip, with their folders. */
export function downloadScenario(scenario: string, files: Record<string, string>): void {
  const entries = Object.entries(files);
  if (entries.length === 1) {
    download(baseName(scenario), entries[0]?.[1] ?? "");
    return;
  }
  const shared = sharedFolder(Object.keys(files));
  const zip = zipSync(
    Object.fromEntries(entries.map(([path, text]) => [path.slice(shared.length), strToU8(text)])),
  );
  download(baseName(scenario).replace(/(\.toml)?$/, ".zip"), new Uint8Array(zip));
}

/** Spreadsheets write UTF-16 and Windows-1252 as well as UTF-8. */
function decode(name: string, bytes: Uint8Array): string {
  const mark = bytes.subarray(0, 2).join();
  if (mark === "255,254") return new TextDecoder("utf-16le").decode(bytes);
  if (mark === "254,255") return new TextDecoder("utf-16be").decode(bytes);
  if (bytes.includes(0)) throw new Error(`${name} is not text. Open .toml, .csv or .zip files.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** The text of the chosen files by their paths, with any zip unpacked. */
export async function readChosen(chosen: File[]): Promise<[path: string, text: string][]> {
  let total = 0;
  const fits = (size: number): boolean => (total += size) <= MOST_BYTES;
  const read: [string, Uint8Array][] = [];
  for (const file of chosen) {
    if (!fits(file.size)) throw new Error(TOO_LARGE);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (/\.zip$/i.test(file.name)) read.push(...unzip(file.name, bytes, fits));
    else read.push([file.name, bytes]);
  }
  if (total > MOST_BYTES) throw new Error(TOO_LARGE);
  return read.map(([path, bytes]) => {
    if (!isPlainPath(path))
      throw new Error(
        `The name ${path} cannot be used. Give the file a plain name, like rule.toml.`,
      );
    return [path, decode(path, bytes)];
  });
}

function unzip(
  name: string,
  bytes: Uint8Array,
  fits: (size: number) => boolean,
): [string, Uint8Array][] {
  // Folders, and what a desktop adds to an archive.
  const isClutter = (path: string): boolean => /\/$|(^|\/)(__MACOSX|\.[^./])/.test(path);
  try {
    return Object.entries(
      unzipSync(bytes, { filter: (it) => !isClutter(it.name) && fits(it.originalSize) }),
    );
  } catch {
    throw new Error(
      `${name} is damaged, or is not a zip. Unpack it yourself, and open the files in it.`,
    );
  }
}
