// Files on their way to and from the visitor's disk.
import {
  BlobReader,
  BlobWriter,
  configure,
  type FileEntry,
  TextReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { textOf } from "../editor/checking";
import { isPlainPath } from "./link";
import { baseName, isScenario, namedBy, sharedFolder, type Texts } from "./paths";

configure({ useWebWorkers: false });

const MOST_BYTES = 4 << 20;
const TOO_LARGE =
  "These files hold over 4 MiB, which is too large for a browser. Run `sconce run FILE` on your own machine instead.";

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file goes as it is. Several go in a zip, with their folders. */
export async function downloadScenario(scenario: string, files: Texts): Promise<void> {
  if (Object.keys(files).length === 1) {
    download(baseName(scenario), files[scenario] ?? "");
    return;
  }
  const [shared, zip] = [sharedFolder(Object.keys(files)), new ZipWriter(new BlobWriter())];
  for (const [path, text] of Object.entries(files))
    await zip.add(path.slice(shared.length), new TextReader(text), { dataDescriptor: false });
  download(baseName(scenario).replace(/(\.toml)?$/, ".zip"), await zip.close());
}

/** A file that was chosen, or that is in a chosen zip. */
interface Offered {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

async function unzip(zip: File): Promise<Offered[]> {
  const damaged = (): never => {
    throw new Error(
      `${zip.name} is damaged or locked, or is not a zip. Get it again, or unpack it yourself and open the files in it.`,
    );
  };
  const checks = { checkCrc32: true, checkLocalFilename: true };
  const entries = await new ZipReader(new BlobReader(zip), checks).getEntries().catch(damaged);
  const offered = (entry: FileEntry): Offered => ({
    path: entry.filename.replaceAll("\\", "/").replace(/^\.\//, ""),
    size: entry.uncompressedSize,
    read: () => entry.getData(new Uint8ArrayWriter()).catch(damaged),
  });
  // What a desktop adds to an archive.
  const isClutter = ({ path }: Offered): boolean => /(^|\/)(__MACOSX|\.[^./])/.test(path);
  const files = entries.flatMap((it) => (it.directory ? [] : [offered(it)]));
  return files.filter((it) => !isClutter(it));
}

async function offeredBy(file: File): Promise<Offered[]> {
  if (/\.zip$/i.test(file.name)) return unzip(file);
  const read = async (): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());
  return [{ path: file.name, size: file.size, read }];
}

/**
 * The texts of the scenarios and rosters among the chosen files, with any zip unpacked, and the paths
 * of the others. A file of another type is read only if it is `wanted`, or if a scenario names it.
 */
export async function readChosen(
  chosen: File[],
  wanted: (path: string) => boolean,
): Promise<{ texts: Texts; unread: string[] }> {
  const offered = (await Promise.all(chosen.map(offeredBy))).flat();
  // A Mac stores è as e and an accent, and an editor types it as one letter.
  const all = offered.map((it) => ({ ...it, path: it.path.normalize() }));
  const needed = new Set(all.filter(({ path }) => /\.(toml|csv)$/i.test(path) || wanted(path)));
  const texts = new Map<string, string>();
  let total = 0;
  for (const file of needed) {
    const { path } = file;
    if ((total += file.size) > MOST_BYTES) throw new Error(TOO_LARGE);
    if (!isPlainPath(path))
      throw new Error(
        `The name ${path} cannot be used. Give the file a plain name, like rule.toml.`,
      );
    if (texts.has(path)) throw new Error(`Two files are called ${path}. Open one at a time.`);
    const text = await textOf(path, await file.read());
    texts.set(path, text);
    const named = isScenario(path) ? [...namedBy(path, text)] : [];
    const names = new Set([...named, ...named.map(baseName)]);
    for (const other of all) if (names.has(other.path)) needed.add(other);
  }
  const unread = all.filter((it) => !needed.has(it)).map(({ path }) => path);
  return { texts: Object.fromEntries(texts), unread };
}
