// Long questions use every core, and keep what they have when they are stopped.
import { expect } from "@playwright/test";
import { sconce, type Site, test } from "./site";

const KEYS = "Keys that may change, one a line";

/** In a worker: tells of the first piece that it hands in. */
function tellOfAPiece() {
  const post = postMessage;
  let isTold = false;
  const spy = (message: { asked?: { result?: Uint8Array } }) => {
    if (message.asked?.result && !isTold) console.log("handed in a piece");
    isTold ||= Boolean(message.asked?.result);
    post(message);
  };
  Object.assign(globalThis, { postMessage: spy });
}

async function start(site: Site, question: string, values: Record<string, string | true>) {
  await site.press(question);
  await site.fill(values);
  await site.page.locator("form .primary").click();
}

/** Stops the work once it has made so many steps. */
async function stopAfter(site: Site, steps: number) {
  const text = () => site.page.locator(".progress span").innerText();
  await expect
    .poll(async () => parseInt((await text()).replaceAll(",", "")), { intervals: [50] })
    .toBeGreaterThan(steps);
  await site.press("Stop");
  await expect(site.answer).toHaveAttribute("data-state", "stopped");
}

// The question, what is typed, and the steps after which it has a result. None would end by itself.
const ENDLESS: [string, Record<string, string>, number][] = [
  ["Audit", { Games: "1M" }, 20],
  ["Exploit", { Player: "Bob", Measure: "bob_lives", "Trials for the search": "1e9" }, 1],
  ["Tune", { [KEYS]: "players.Bob.points=0..9999", Measure: "bob_lives" }, 30_000],
  ["Builds", { Player: "Bob", Measure: "bob_lives", Trials: "1e9" }, 30_000],
  ["Solve", { "Sweep keys, one a line": "players.Bob.points=0..9999" }, 5],
];

for (const [question, values, steps] of ENDLESS) {
  test(`${question} uses every core, and keeps its result so far`, async ({ site, page }) => {
    await site.haveCores(3);
    await site.runInWorkers(tellOfAPiece);
    const heard: string[] = [];
    page.on("console", (message) => heard.push(message.text()));
    await site.open("/scenario");
    await start(site, question, values);
    await expect.poll(() => heard.filter((it) => it === "handed in a piece")).toHaveLength(3);
    await stopAfter(site, steps);
    await expect(site.answer).toContainText("PARTIAL");
    expect(JSON.parse(await site.json())).toMatchObject({ partial: true });
    // Only the editor's checker is left.
    await expect.poll(() => page.workers().length).toBe(1);
  });
}

test("a search that workers share gives the command's JSON", async ({ site, page }) => {
  await site.haveCores(3);
  await site.runInWorkers(tellOfAPiece);
  const heard: string[] = [];
  page.on("console", (message) => heard.push(message.text()));
  await site.open("/scenario/exploit/examples/season.toml");
  const [Player, Measure] = ["Climbers[1]", "climber_level"];
  await site.fill({ Player, Measure, "Trials for the search": "3k", Seed: "1" });
  await site.ask();
  expect(heard.filter((it) => it === "handed in a piece").length).toBeGreaterThan(1);
  const command = `exploit examples/season.toml --player ${Player} --maximize ${Measure} --budget 3k --seed 1 --json`;
  expect(await site.json()).toBe(sconce(command.split(" ")));
});

test("a story that is stopped is told so far", async ({ site, page }) => {
  await site.open("/scenario/run/examples/season.toml");
  await start(site, "Story", { "Override keys, one a line": "script='next 30000000'" });
  await stopAfter(site, 3);
  await expect(site.finding).toContainText(/period [\d,]+/);
  await expect(page.getByRole("group", { name: "Map of the House" })).toBeVisible();
  await expect(site.answer).toContainText("PARTIAL");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a game that is stopped before it is solved says how far it got", async ({ site }) => {
  await site.open("/scenario/solve/examples/risk.toml");
  const armies = "players.Attacker.armies=900\nplayers.Defender.armies=900";
  await start(site, "Solve", { "Override keys, one a line": armies });
  await stopAfter(site, 1);
  await expect(site.answer).toContainText(/after [\d,]+ of [\d,]+ states, before it had a result/);
});

test("a browser that cannot suspend the engine answers with one worker", async ({ site, page }) => {
  const forget = () => {
    for (const name of ["Suspending", "promising"]) Reflect.deleteProperty(WebAssembly, name);
  };
  await page.addInitScript(forget);
  await site.runInWorkers(forget);
  await site.open("/scenario/sim/examples/season.toml");
  await site.fill({ Seed: "1", Trials: "500" });
  await site.ask();
  const command = "sim examples/season.toml --seed 1 --trials 500 --json";
  expect(await site.json()).toBe(sconce(command.split(" ")));
});
