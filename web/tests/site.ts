// What the tests share: a visitor's steps, and the command that the site is held to.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";
import { WEB } from "../tools/local.js";

export const SCENARIOS = path.join(WEB, "../scenarios");
const SCONCE = path.resolve(
  process.env.CARGO_TARGET_DIR ?? path.join(WEB, "../target"),
  "debug/sconce",
);

export function sconce(words: string[], { cwd = SCENARIOS, input = "" } = {}) {
  const { stdout, stderr, status, error } = spawnSync(SCONCE, words, {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (error)
    throw new Error(`${SCONCE} did not run. Build it with \`cargo build\`.`, { cause: error });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** It shares no code with the site, so it holds version 1 of a link to its form. */
export function fragment(link: unknown) {
  return `v1.${deflateSync(JSON.stringify(link)).toString("base64url")}`;
}

export class Site {
  readonly answer;
  readonly finding;
  readonly editor;

  constructor(readonly page: Page) {
    this.answer = page.getByRole("region", { name: "Answer" });
    this.finding = page.locator(".finding");
    this.editor = page.locator(".cm-content");
  }

  async open(hash = "") {
    await this.page.goto(`${process.env.SITE ?? ""}${hash && "#"}${hash}`);
    await this.page.getByRole("navigation", { name: "Views" }).waitFor();
  }

  async haveCores(value: number) {
    await this.page.addInitScript(
      (it) => Object.defineProperty(navigator, "hardwareConcurrency", { value: it }),
      value,
    );
  }

  /** Each worker runs `script` before its own. */
  async runInWorkers(script: () => void) {
    await this.page.addInitScript((first) => {
      window.Blob = class extends Blob {
        constructor(parts: BlobPart[] = [], options?: BlobPropertyBag) {
          super(options?.type === "text/javascript" ? [first, ...parts] : parts, options);
        }
      };
    }, `(${script.toString()})();`);
  }

  async press(...names: string[]) {
    for (const name of names)
      await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async fill(values: Record<string, string | true>) {
    for (const [label, value] of Object.entries(values)) {
      const box = this.page.getByLabel(label, { exact: true });
      if (!(await box.isVisible())) await this.page.getByText("More options").click();
      await (value === true ? box.check() : box.fill(value));
    }
  }

  /** Types into each box key by key, in place of what it holds. */
  async type(values: Record<string, string>, within = this.page.locator("form")) {
    for (const [label, value] of Object.entries(values)) {
      const box = within.getByLabel(label, { exact: true });
      if (!(await box.isVisible())) await this.page.getByText("More options").click();
      await box.selectText();
      await box.pressSequentially(value);
    }
  }

  /** Types at the end of the editor, key by key. */
  async append(text: string) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Escape");
  }

  async write(text: string) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Submits the form, and waits for the whole answer. */
  async ask() {
    await this.page.locator("form .primary").click();
    await expect(this.answer).toHaveAttribute("data-state", "ended");
    await expect(this.page.locator(".outdated")).toHaveCount(0);
  }

  async download(button: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
  }

  async json() {
    await expect(this.page.locator(".downloads, .trouble").first()).toContainText("Download as");
    return (await this.download("JSON")).buffer.toString();
  }

  async choose(button: string, files: Record<string, string | Buffer>) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.press(button),
    ]);
    await chooser.setFiles(
      Object.entries(files).map(([name, it]) => ({ name, mimeType: "", buffer: Buffer.from(it) })),
    );
  }

  async link() {
    await this.press("Share a link");
    return new URL(await this.page.getByLabel("Link", { exact: true }).inputValue()).hash.slice(1);
  }
}

/** Every test also fails on an error in the page, or a request for anything outside the site. */
export const test = base.extend<{ site: Site }>({
  site: async ({ page, context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (it) => faults.push(it.error().message));
    // A worker learns that it is to stop when a blob fails to load.
    context.on("console", (it) => {
      if (it.type() === "error" && !it.location().url.startsWith("blob:")) faults.push(it.text());
    });
    context.on(
      "request",
      (it) =>
        it.url().startsWith(process.env.SITE ?? "?") ||
        it.url().startsWith("blob:") ||
        faults.push(it.url()),
    );
    await use(new Site(page));
    expect(faults).toEqual([]);
  },
});

/** A sealed game with one edit by its referee: its save and its hash. */
export function sealedGame(folder: string) {
  const save = path.join(folder, "game.sconce");
  const input = "Alice attack Bob\nset Bob health 20\nnext\nreveal\n";
  sconce(["play", "--sealed", "--strict", "--save", save], { input });
  const { seal } = JSON.parse(sconce(["replay", save, "--json"])) as { seal: { hash: string } };
  return { save, bytes: readFileSync(save), hash: seal.hash };
}
