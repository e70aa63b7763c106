// Writes dist/ from the sources, the generated engine and the shipped scenarios.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { manual } from "./manual.js";

const web = path.resolve(import.meta.dirname, "..");
const dist = path.join(web, "dist");

/** @type {Set<string>} The folders of the packages that were bundled. */
const packages = new Set();

/** @type {string[]} */
const written = [];
const hashOfSite = createHash("sha256");

/**
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
function write(name, contents) {
  mkdirSync(path.dirname(path.join(dist, name)), { recursive: true });
  writeFileSync(path.join(dist, name), contents);
  written.push(name);
  hashOfSite.update(contents);
}

/** Every scenario and roster, but for the rulings of the built-in game, which are tests. */
function shippedFiles() {
  const folder = path.join(web, "../scenarios");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(path.sep, "/"))
    .filter((name) => /\.(toml|csv)$/.test(name) && !name.startsWith("rulings/"));
  return Object.fromEntries(
    names.sort().map((name) => [name, readFileSync(path.join(folder, name), "utf8")]),
  );
}

/**
 * A name holds a hash of the contents, so that a cache never mixes two builds.
 * @param {string} name
 * @param {Uint8Array} contents
 */
function emit(name, contents) {
  const hash = createHash("sha256").update(contents).digest("hex").slice(0, 10);
  const hashed = name.replace(".", `-${hash}.`);
  write(hashed, contents);
  return hashed;
}

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 */
async function bundle(entry, constants = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [path.join(web, "src", entry)],
    absWorkingDir: web,
    metafile: true,
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2022",
    define: Object.fromEntries(
      Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)]),
    ),
  });
  for (const input of Object.keys(metafile.inputs)) {
    const [folder] = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input) ?? [];
    if (folder) packages.add(folder);
  }
  return Buffer.concat(outputFiles.map((file) => file.contents));
}

/** @param {string} folder */
function licenceIn(folder) {
  const name = readdirSync(path.join(web, folder)).find((it) => /^licen[cs]e/i.test(it));
  if (!name) throw new Error(`${folder} has no licence`);
  const heading = folder === ".." ? "Sconce" : folder.replace("node_modules/", "");
  return `${heading}\n\n${readFileSync(path.join(web, folder, name), "utf8")}`;
}

rmSync(dist, { recursive: true, force: true });
const constants = {
  ENGINE_FILE: emit("engine.wasm", readFileSync(path.join(web, "generated/engine_bg.wasm"))),
  WORKER_SCRIPT: (await bundle("engine/worker.ts")).toString(),
  SHIPPED_FILES: shippedFiles(),
};
const page = readFileSync(path.join(web, "src/index.html"), "utf8")
  .replace("main.tsx", emit("main.js", await bundle("main.tsx", constants)))
  .replace("style/all.css", emit("style.css", await bundle("style/all.css")));
write("index.html", page);
write("licences.txt", ["..", ...packages].map(licenceIn).join("\n\n"));
write("icon.svg", readFileSync(path.join(web, "src/icon.svg")));
const manualStyle = emit("manual.css", await bundle("style/manual.css"));
for (const [name, contents] of manual(path.join(web, ".."), manualStyle)) write(name, contents);
const site = { SITE_FILES: ["./", ...written], SITE_HASH: hashOfSite.copy().digest("hex") };
write("offline.js", await bundle("offline.ts", site));
console.log(`The site is in ${dist}.`);
