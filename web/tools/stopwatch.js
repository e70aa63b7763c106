// Times a study of the amended season in the built site, with one worker playing, from the click to the report.
// It prints what the benchmarks' own stopwatch does: the nanoseconds of a trial, and the means.
import { readFileSync } from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import * as v from "valibot";
import { launchOptions, serve, WEB } from "./local.js";

const Measures = v.record(v.string(), v.object({ estimate: v.number() }));
const Study = v.object({ cells: v.tuple([v.object({ measures: Measures })]) });

const FILES = [
  "benches/scenarios/amended.toml",
  "benches/scenarios/season.toml",
  "scenarios/studies/season.toml",
  "scenarios/examples/season.toml",
  "scenarios/house.toml",
];
const textOf = (/** @type {string} */ name) => readFileSync(path.join(WEB, "..", name), "utf8");
const files = Object.fromEntries(FILES.map((name) => [name, textOf(name)]));
const link = { question: "sim", values: {}, scenario: FILES[0], files };

const trials = Number(process.argv[2]);
const [server, browser] = await Promise.all([
  serve(path.join(WEB, "dist"), 0),
  chromium.launch(launchOptions()),
]);
try {
  const page = await browser.newPage();
  const press = (/** @type {string} */ name) =>
    page.getByRole("button", { name, exact: true }).first().click();
  await page.addInitScript(() =>
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }),
  );
  await page.goto(`${server.url}#v1.${deflateSync(JSON.stringify(link)).toString("base64url")}`);
  await page.getByRole("button", { name: "Run the study" }).waitFor();
  await page.getByLabel("Trials").fill(String(trials));
  await page.getByLabel("Seed").fill("1");
  await page.getByText("No errors").waitFor();

  const start = performance.now();
  await press("Run the study");
  await page.waitForFunction(() => document.querySelector("[data-state=ended]"), null, {
    polling: 20,
    timeout: 0,
  });
  const ns = ((performance.now() - start) * 1e6) / trials;

  const [download] = await Promise.all([page.waitForEvent("download"), press("JSON")]);
  const { cells } = v.parse(Study, JSON.parse(readFileSync(await download.path(), "utf8")));
  console.log(
    JSON.stringify({ ns, means: Object.values(cells[0].measures).map((it) => it.estimate) }),
  );
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
