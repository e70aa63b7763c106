// A server and a browser on this machine, for trying, testing and timing the site.
import { existsSync } from "node:fs";
import path from "node:path";
import { context } from "esbuild";

export const WEB = path.resolve(import.meta.dirname, "..");

/**
 * Serves a folder to this machine alone. Port 0 is any free one, and the default is 8000 or near it.
 * @param {string} folder
 * @param {number} [port]
 */
export async function serve(folder, port) {
  const server = await context({});
  const served = await server.serve({ servedir: folder, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, stop: () => server.dispose() };
}

/**
 * How Playwright starts the Chromium that is on the PATH, or the program in CHROMIUM.
 * The headless shell is taken first, since it makes no window for each page and so is much quicker.
 */
export function launchOptions() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const programs = ["chromium-headless-shell", "chromium", "chromium-browser"].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? programs.find(existsSync);
  if (!executablePath)
    throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its program.");
  return {
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  };
}
