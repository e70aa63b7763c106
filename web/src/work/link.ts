// A link's fragment is `v1.` and then JSON, compressed with zlib and written in URL-safe Base64.
// Links are stored data: a new form takes a new version, and this one must still be read.
import * as v from "valibot";
import { findQuestion } from "../questions/table";

const VERSION = 1;
const MOST_CHARACTERS = 200_000;
const MOST_BYTES = 2 << 20;
const MOST_FILES = 200;

const DAMAGED =
  "This link is damaged. Mail programs often cut a long link, so check that you have all of it.";
const OVERSIZED = "This is more than a link can hold. Send the scenario as files instead.";

/** A path that stays inside the folder, wherever the files are unpacked. */
export function isPlainPath(path: string): boolean {
  const isPlain = (part: string): boolean => /^[^\p{Cc}\\:]+$/u.test(part) && !/^\.\.?$/.test(part);
  return path.length <= 250 && path.includes(".") && path.split("/").every(isPlain);
}

const Path = v.pipe(v.string(), v.check(isPlainPath));
const Link = v.strictObject({
  question: v.pipe(v.string(), v.maxLength(40)),
  values: v.record(v.pipe(v.string(), v.maxLength(40)), v.pipe(v.string(), v.maxLength(10_000))),
  scenario: v.optional(Path),
  files: v.record(Path, v.string()),
});
export type Link = v.InferOutput<typeof Link>;

export async function encodeLink(link: Link): Promise<string> {
  const json = new Blob([JSON.stringify(link)]);
  if (json.size > MOST_BYTES || Object.keys(link.files).length > MOST_FILES || !v.is(Link, link))
    throw new Error(OVERSIZED);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const digits = btoa(
    Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""),
  );
  const fragment = `v${VERSION}.${digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > MOST_CHARACTERS) throw new Error(OVERSIZED);
  return fragment;
}

export async function decodeLink(fragment: string): Promise<Link> {
  if (fragment.length > MOST_CHARACTERS) throw new Error(OVERSIZED);
  const [, version, digits] = /^v(\d{1,6})\.(.*)$/.exec(fragment) ?? [];
  if (digits === undefined) throw new Error(DAMAGED);
  if (Number(version) !== VERSION) {
    throw new Error(
      `This link has version ${Number(version)}, and this page reads version ${VERSION}. Open it on the site that made it.`,
    );
  }
  let link: Link | undefined;
  try {
    const json = await unpack(digits);
    link = json && v.parse(Link, JSON.parse(await json.text()));
  } catch {
    throw new Error(DAMAGED);
  }
  if (!link || Object.keys(link.files).length > MOST_FILES) throw new Error(OVERSIZED);
  checkQuestion(link);
  return link;
}

/** Gives nothing as soon as the contents prove too large. */
async function unpack(digits: string): Promise<Blob | undefined> {
  const bytes = Uint8Array.from(atob(digits.replaceAll("-", "+").replaceAll("_", "/")), (it) =>
    it.charCodeAt(0),
  );
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0; size <= MOST_BYTES;) {
    const { value } = await reader.read();
    if (!value) return new Blob(chunks);
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

function checkQuestion({ question: id, values, scenario, files }: Link): void {
  const unknown = (what: string): Error =>
    new Error(
      `This link asks for “${what}”, which this page does not have. Open it on the site that made it.`,
    );
  const question = findQuestion(id);
  if (!question) throw unknown(id);
  for (const [key, value] of Object.entries(values)) {
    const field = question.fields.find((it) => it.key === key);
    if (!field) throw unknown(key);
    if (value && field.choices && !Object.hasOwn(field.choices, value)) throw new Error(DAMAGED);
  }
  if (question.scenarioIn && !Object.hasOwn(files, scenario ?? "")) throw new Error(DAMAGED);
}
