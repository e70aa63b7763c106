// Every question gets the command line's answer.
import { expect } from "@playwright/test";
import { sconce, test } from "./site";

const SWEEP = "Sweep keys, one a line";
const SET = "Override keys, one a line";

// A command, the buttons that lead to its form, and what is typed there.
const CASES: [string, string[], Record<string, string | true>][] = [
  ["duel --weights", [], { "Show what one more of each is worth": true }],
  [
    "duel --trials 5000 --seed 3 --vary rules.dice=1..3",
    [],
    { "Sample this many fights": "5000", Seed: "3", [SWEEP]: "rules.dice=1..3" },
  ],
  [
    "duel --rules examples/new-abilities.toml --defender sandskin=1",
    ["New abilities", "Odds"],
    { Defender: "sandskin=1" },
  ],
  ["run examples/rescue.toml --seed 5", ["Rescue", "Story"], { Seed: "5" }],
  ["run examples/roster.toml --seed 5", ["Roster", "Story"], { Seed: "5" }],
  [
    "run examples/season.toml --seed 18446744073709551615",
    ["Season", "Story"],
    { Seed: "18446744073709551615" },
  ],
  ["run library/rulings/sleep.toml --seed 2", ["Sleep", "Story"], { Seed: "2" }],
  [
    "sim examples/season.toml --seed 1 --trials 300 --over-time",
    ["Season", "Study"],
    { Seed: "1", Trials: "300", "Chart every period": true },
  ],
  [
    "sim examples/risk.toml --seed 9 --target-error 5%",
    ["Risk", "Study"],
    { Seed: "9", "Or play until the error is": "5%" },
  ],
  [
    "sim examples/starter.toml --seed 4 --vary rules.opening_bonus=0..2 --set rules.dice=2",
    ["Starter", "Study"],
    { Seed: "4", [SWEEP]: "rules.opening_bonus=0..2", [SET]: "rules.dice=2" },
  ],
  [
    "sim examples/season.toml --seed 2 --trials 200 --explain",
    ["Season", "Study"],
    { Seed: "2", Trials: "200", "Explain the causes": true },
  ],
  // With few trials, an interval rests on logarithms, which differ between systems.
  [
    "sim examples/starter.toml --seed 16 --trials 112",
    ["Starter", "Study"],
    { Seed: "16", Trials: "112" },
  ],
  ["solve examples/risk.toml", ["Risk", "Solve"], {}],
  [
    "solve examples/starter.toml --best Bob --maximize bob_lives",
    ["Starter", "Solve"],
    { "Who plays their best": "Bob", Measure: "bob_lives" },
  ],
  [
    "solve examples/fighting-fantasy.toml --distributions",
    ["Fighting fantasy", "Solve"],
    { "Chart each distribution": true },
  ],
  [
    "audit examples/hidden-hands.toml --seed 1 --budget 20",
    ["Hidden hands", "Audit"],
    { Seed: "1", Games: "20" },
  ],
  [
    "exploit examples/starter.toml --seed 1 --player Bob --maximize bob_lives --budget 2k",
    ["Starter", "Exploit"],
    { Seed: "1", Player: "Bob", Measure: "bob_lives", "Trials for the search": "2k" },
  ],
  [
    "tune examples/starter.toml --seed 1 --trials 500 --vary rules.opening_bonus=0..4 --target bob_lives=50%..",
    ["Starter", "Tune"],
    {
      Seed: "1",
      Trials: "500",
      "Keys that may change, one a line": "rules.opening_bonus=0..4",
      "Targets, one a line": "bob_lives=50%..",
    },
  ],
  [
    "builds --rules examples/starter.toml --level 2",
    ["Starter", "Builds"],
    { "Use exact duels under these rules": true },
  ],
];

// They share a page, since to start the engine takes longer than most of them.
for (const jobs of ["duel run", "sim", "solve audit exploit tune builds"]) {
  test(`the JSON of ${jobs.replaceAll(" ", ", ")}`, async ({ site, page }) => {
    const cases = CASES.filter(([it]) => jobs.split(" ").some((job) => it.startsWith(job)));
    for (const [command, buttons, values] of cases) {
      await test.step(command, async () => {
        await site.open(buttons.length > 0 ? "/scenario" : "/duel");
        await site.press(...buttons);
        await site.fill(values);
        await site.ask();
        expect(await site.json()).toBe(sconce([...command.split(" "), "--json"]));
        const notes = await page.locator(".report :is(p, li, h2)").allTextContents();
        expect(notes.filter((it) => /--[a-z]/.test(it))).toEqual([]);
        for (const [label, value] of Object.entries(values)) {
          const box = page.getByLabel(label, { exact: true });
          await (value === true ? box.uncheck() : box.clear());
        }
      });
    }
  });
}

/** In a worker: says so once the routines that the engine compiled have been called a few times. */
function countCompiledCalls() {
  const { Instance, Module } = WebAssembly;
  // It exports the function (i32, i64) -> i64 that it imports, so that a table can hold that.
  const relay = new Module(
    Uint8Array.from(
      "0061736d01000000 01070160027f7e017e 020701016101620000 07050101620000".match(/\w\w/g) ?? [],
      (byte) => parseInt(byte, 16),
    ),
  );
  let calls = 0;
  function counted(module: WebAssembly.Module, imports: WebAssembly.Imports) {
    const routine = new Instance(module, imports).exports.routine as (...all: unknown[]) => bigint;
    const b = (frame: number, argument: bigint) => {
      if (++calls === 20) console.log("compiled code ran");
      return routine(frame, argument);
    };
    return { exports: { routine: new Instance(relay, { a: { b } }).exports.b } };
  }
  Object.assign(WebAssembly, {
    Instance: Object.assign(counted, { prototype: Instance.prototype }),
  });
}

// Each is long enough for its rules to be compiled, and one worker plays it all.
test("rules run as compiled code, and give the command's JSON", async ({ site, page }) => {
  await site.haveCores(1);
  await site.runInWorkers(countCompiledCalls);
  const games = { Season: 3000, Skirmish: 5000, "Deck builder": 3000, Poker: 30000, Pig: 30000 };
  const heard: string[] = [];
  page.on("console", (message) => heard.push(message.text()));
  for (const [game, trials] of Object.entries(games)) {
    await site.open("/scenario");
    await site.press(game, "Study");
    await site.fill({ Seed: "1", Trials: String(trials) });
    await site.ask();
    const file = `examples/${game.toLowerCase().replace(" ", "-")}.toml`;
    const command = `sim ${file} --seed 1 --trials ${String(trials)} --json`;
    expect(await site.json()).toBe(sconce(command.split(" ")));
    expect(heard.splice(0), `${game} was interpreted`).toContain("compiled code ran");
  }
});

test("the JSON of a comparison, whatever the number of cores", async ({ site, page }) => {
  await site.haveCores(5);
  await site.open();
  await site.press("Scenarios", "Season", "Compare");
  await page.getByLabel("Add a file as a proposal").selectOption("studies/west-of-house.toml");
  await site.fill({ Seed: "7", Trials: "200", "Explain the causes": true });
  await expect(page.getByText("No errors")).toBeVisible();
  await site.ask();
  const command =
    "compare examples/season.toml studies/west-of-house.toml --seed 7 --trials 200 --explain --json";
  expect(await site.json()).toBe(sconce(command.split(" ")));

  await expect(site.answer).toContainText(/Trial \d+ is the first in which/);
  await page.getByLabel("Trial", { exact: true }).fill("9");
  await site.press("Watch it under west-of-house.toml");
  await expect(page.locator(".game")).toBeInViewport();
  const run = "run studies/west-of-house.toml --seed 7 --trial 9 --json";
  expect(await site.json()).toBe(sconce(run.split(" ")));
});

test("the duel opens solved, and follows its form", async ({ site, page }) => {
  await site.open("/duel");
  await expect(site.finding).toContainText("58.1");
  await page.getByRole("group", { name: "Attacker" }).getByLabel("Strength").fill("7");
  await site.fill({ "Opening bonus": "0" });
  await expect(site.answer).toContainText("--attacker strength=7 --set rules.opening_bonus=0");
  expect(await site.json()).toBe(
    sconce("duel --attacker strength=7 --set rules.opening_bonus=0 --json".split(" ")),
  );
  await site.fill({ Dice: "0" });
  await expect(page.getByRole("alert")).toHaveText(
    /^In “Dice” under Rules: dice cannot be 0[^|]*8\.$/,
  );

  await site.press("Reset");
  await expect(site.finding).toContainText("58.1");
  await page.getByLabel("Try each value of").selectOption("Defender's Savage");
  await site.type({ From: "0", To: "2" });
  await site.ask();
  expect(await site.json()).toBe(sconce("duel --vary defender.savage=0..2 --json".split(" ")));
});

test("a sample of duels that is stopped keeps its fights", async ({ site, page }) => {
  await site.open("/duel");
  await site.fill({ "Sample this many fights": "1e11" });
  await site.press("Work out the odds");
  await expect(page.locator(".progress")).toContainText(/[1-9][\d,]* of /);
  await site.press("Stop");
  await expect(site.answer).toContainText("PARTIAL");
  await expect(site.answer).toHaveAttribute("data-state", "stopped");
});

test("a study reports as it goes, leaves the page free, and can be stopped", async ({
  site,
  page,
}) => {
  await site.open();
  await site.press("Scenarios", "Study");
  await site.fill({ Trials: "1e10" });
  await site.press("Run the study");
  const trials = async () =>
    Number(
      /of ([\d,]+)/
        .exec((await page.locator(".report td").nth(3).textContent()) ?? "")?.[1]
        ?.replaceAll(",", ""),
    );
  const first = await trials();
  await expect.poll(trials).toBeGreaterThan(2 * first);
  await site.press("Duel");
  await expect(site.finding).toContainText("58.1");
  await site.press("Scenarios", "Stop");
  await expect(site.answer).toContainText("PARTIAL");
  // Only the editor's checker is left.
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a trial that a sweep names opens on the map, in its own cell", async ({ site, page }) => {
  await site.open();
  await site.press("Scenarios", "Study");
  await site.fill({
    Trials: "200",
    Seed: "4",
    [SWEEP]: "rules.death=permanent,respawn",
    [SET]: "rules.dice=2",
  });
  await site.ask();
  const button = page.locator("button.trial").last();
  const trial = (await button.innerText()).replace("trial ", "");
  await button.click();
  await expect(page.getByRole("group", { name: "Map of the House" })).toBeVisible();
  const command = `run examples/starter.toml --seed 4 --trial ${trial} --set rules.dice=2 --set rules.death=respawn --json`;
  expect(await site.json()).toBe(sconce(command.split(" ")));
});

test("the map and its story go period by period, to the game's last state", async ({
  site,
  page,
}) => {
  await site.open();
  await site.press("Scenarios", "Season");
  await site.fill({ Seed: "1" });
  await site.ask();
  const room = (name: string) =>
    page.locator(".room").filter({ has: page.getByRole("heading", { name }) });
  await expect(room("Ballroom").locator(".name")).toHaveText(
    [1, 2, 3, 4].map((it) => `Brawlers[${it}]`),
  );
  await site.press("Watch");
  await expect(page.locator(".period")).toHaveText("Periods 2–3");
  await page.getByRole("slider").press("End");
  await expect(page.locator(".period")).toHaveText("Periods 40–41");
  const told = sconce("run examples/season.toml --seed 1".split(" "));
  const lines = await page.locator(".told .present p").allInnerTexts();
  expect(lines.length).toBeGreaterThan(3);
  for (const line of lines) expect(told).toContain(line);
  const { players } = JSON.parse(await site.json()) as {
    players: Record<string, { room: string; health: number }>;
  };
  for (const [name, player] of Object.entries(players)) {
    await expect(
      room(player.room)
        .locator(".token", { hasText: new RegExp(`^${name.replace("[", "\\[")}`) })
        .locator(".health"),
    ).toHaveText(`Health ${player.health}`);
  }
});

test("the map shows a game's own stats, in the period that the story tells of", async ({
  site,
  page,
}) => {
  await site.open("/scenario/run/examples/risk.toml");
  await site.fill({ Seed: "1" });
  await site.ask();
  const armies = page.locator(".token .stats div", { hasText: "armies" }).locator("dd");
  await expect(armies).toHaveText(["10", "10"]);
  await expect(page.locator(".health")).toHaveCount(0);
  await expect(site.answer.getByRole("columnheader")).toHaveText(["Player", "armies"]);
  await site.press("Step forward");
  await expect(armies).toHaveText(["8", "10"]);
  for (const period of ["Period 1", "Period 2"]) {
    await expect(page.locator(".present .heading, .period")).toHaveText([period, period]);
    await site.press("Step forward");
  }
});

test("an exploit's policy is watched and applied, for one member of a group", async ({
  site,
  page,
}) => {
  await site.open("/scenario/exploit");
  await site.write(`script = "next 3"
[ordinances.Dig]
user = { points = 2 }
[ordinances.Beg]
user = { points = 1 }
[policies]
meek = ["perform Beg if period == 1 or period == 2"]
[players.Crew]
count = 3
policy = "meek"`);
  await site.fill({ Player: "Crew[2]", Measure: "Crew[2].points", "Trials for the search": "2k" });
  await site.ask();
  const points = async () => {
    const { players } = JSON.parse(await site.json()) as {
      players: Record<string, { points: number }>;
    };
    return Object.values(players).map((it) => it.points);
  };
  await site.press("Watch it without");
  expect(await points()).toEqual([2, 2, 2]);
  await site.press("Back to the report", "Watch it with the policy");
  expect(await points()).toEqual([2, 6, 2]);
  await site.press("Back to the report", "Apply the policy");
  await expect(page.getByLabel("The text of examples/starter-exploited.toml")).toBeVisible();
  await site.ask();
  expect(await points()).toEqual([2, 6, 2]);

  await site.press("Exploit");
  await site.ask();
  await expect(site.finding).toContainText("No policy was found");
  await expect(page.getByRole("button", { name: "Apply the policy" })).toHaveCount(0);
});

test("an audit's finding is watched, and its loophole applied", async ({ site, page }) => {
  await site.open();
  await site.press("Audit a game");
  await site.write(`script = "next 2"
rules = { actions = [], goal = "points" }
ordinances.Dig.user.points = 5
ordinances.Beg.user.points = 1
policies.meek = ["perform Beg"]
players = { Ann = { policy = "meek", points = 3 }, Bob = {} }`);
  await site.fill({ Games: "60", Seed: "1" });
  await site.ask();
  await page.locator("button.trial").first().click();
  await page.getByRole("slider").press("End");
  await expect(page.locator(".token", { hasText: "Bob" })).toContainText("10 points");
  await site.press("Back to the report", "Compare", "Write a proposal");
  await site.fill({ Trials: "10", "Audit each file": true, "Trials for the search": "20" });
  await site.ask();
  await expect(site.finding).toContainText(/adds \d+ findings?/);
  await site.press("Audit", "Apply Ann's policy");
  await site.ask();
  await page.getByRole("slider").press("End");
  await expect(page.locator(".token", { hasText: "Ann" })).toContainText("13 points");
});
