// Writes dist/ from the sources, the generated engine and the shipped scenarios.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const web = path.resolve(import.meta.dirname, "..");
const dist = path.join(web, "dist");

/** @type {Set<string>} The folders of the packages that were bundled. */
const packages = new Set();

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
  writeFileSync(path.join(dist, hashed), contents);
  return hashed;
}

/**
 * @param {string} name
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 */
async function bundle(name, entry, constants = {}) {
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
  return emit(name, Buffer.concat(outputFiles.map((file) => file.contents)));
}

/** @param {string} folder */
function licenceIn(folder) {
  const name = readdirSync(path.join(web, folder)).find((it) => /^licen[cs]e/i.test(it));
  if (!name) throw new Error(`${folder} has no licence`);
  const heading = folder === ".." ? "Sconce" : folder.replace("node_modules/", "");
  return `${heading}\n\n${readFileSync(path.join(web, folder, name), "utf8")}`;
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const engine = emit("engine.wasm", readFileSync(path.join(web, "generated/engine_bg.wasm")));
const worker = await bundle("worker.js", "engine/worker.ts");
const constants = { ENGINE_FILE: engine, WORKER_FILE: worker, SHIPPED_FILES: shippedFiles() };
const page = readFileSync(path.join(web, "src/index.html"), "utf8")
  .replace("main.tsx", await bundle("main.js", "main.tsx", constants))
  .replace("style/all.css", await bundle("style.css", "style/all.css"));
writeFileSync(path.join(dist, "index.html"), page);
writeFileSync(path.join(dist, "licences.txt"), ["..", ...packages].map(licenceIn).join("\n\n"));
copyFileSync(path.join(web, "src/icon.svg"), path.join(dist, "icon.svg"));
console.log(`The site is in ${dist}.`);
