// A figure on show belongs to the inputs on show.
import { expect } from "@playwright/test";
import { sconce, test } from "./site";

const SWEEP = "Sweep keys, one a line";

test.beforeEach(({ site }) => site.open("/duel"));

test("the page writes no seed into a box", async ({ site, page }) => {
  const seed = async () => (JSON.parse(await site.json()) as { seed: number }).seed;
  await site.press("Scenarios");
  await site.write('script = "next"\nplayers.Ivy = {}\n');
  await site.ask();
  const drawn = await seed();
  await site.ask();
  expect(await seed()).not.toBe(drawn);
  await site.append("seed = 5");
  await site.ask();
  expect(await seed()).toBe(5);
  await site.editor.press("Backspace");
  await page.keyboard.type("6");
  await site.ask();
  expect(await seed()).toBe(6);
  await site.link();
  await expect(page.getByLabel("Seed")).toHaveValue("");
});

test("the duel follows its form again after a sample", async ({ site, page }) => {
  await site.type({ "Sample this many fights": "99" });
  await expect(site.finding).toHaveCount(0);
  await site.ask();
  await expect(page.getByLabel("Seed")).toHaveValue("");
  await page.getByLabel("Sample this many fights").clear();
  await site.type({ "Opening bonus": "0" });
  await expect(site.finding).toContainText("50.0%");
});

test("a box of the duel gives the right odds, or an error of its own", async ({ site, page }) => {
  const attacker = page.getByRole("group", { name: "Attacker" });
  await site.type({ Health: "max" }, attacker);
  await attacker.getByLabel("Savage").press("End");
  await page.keyboard.type("2");
  await expect(site.answer).toContainText("--attacker health=max --attacker savage=2");
  expect(await site.json()).toBe(sconce("duel --attacker health=max,savage=2 --json".split(" ")));

  for (const [group, label, wrong, right] of [
    ["Rules", "Opening bonus", "0-4", "2"],
    ["Rules", "Dice", "9", "3"],
    ["Attacker", "Savage", "-1", "1"],
    ["Defender", "Strength", "6,health=1", "6"],
  ] as const) {
    const within = page.getByRole("group", { name: group });
    await site.type({ [label]: wrong }, within);
    await expect(page.getByRole("alert")).toContainText(`“${label}” under ${group}`);
    await expect(page.getByRole("alert")).not.toContainText("other keys");
    await expect(within.getByLabel(label)).toHaveAttribute("aria-invalid", "true");
    await expect(site.finding).toHaveCount(0);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/box-${label}.png` });
    await site.type({ [label]: right }, within);
    await expect(site.finding).toBeVisible();
  }
  await page.getByLabel("Dice").press("ArrowUp");
  await expect(site.answer).toContainText("rules.dice=4");
  await site.type({ Strength: "50" }, attacker);
  await expect(site.answer).toHaveAttribute("data-state", "idle");
  await expect(site.finding).toHaveCount(0);
});

test("a study's trial is the game that was studied, in a cell that is a table", async ({
  site,
  page,
}) => {
  const table = "players.Bob.abilities={ Savage = 3 }";
  await site.press("Scenarios", "Study");
  await site.type({ Trials: "50", Seed: "4", [SWEEP]: "players.Bob.abilities={},{ Savage = 3 }" });
  await site.ask();
  const study = await site.json();
  await site.append("\n[defaults]\nstrength = 2");
  await expect(page.locator(".outdated")).toBeVisible();
  await expect(page.locator(".report")).toHaveCSS("opacity", "0.5");
  const button = page.locator("button.trial").last();
  const trial = (await button.innerText()).replace("trial ", "");
  await button.click();
  await expect(page.getByRole("group", { name: "Map of the House" })).toBeVisible();
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/trial.png` });
  const run = `run examples/starter.toml --seed 4 --trial ${trial} --json --set`.split(" ");
  expect(await site.json()).toBe(sconce([...run, table]));
  await site.press("Back to the report");
  expect(await site.json()).toBe(study);
  await site.press("Story");
  await expect(page.getByLabel("Trial of a study")).toHaveValue("");
});

test("a report that is too long to show still shows its warnings", async ({ site, page }) => {
  const measures = Array.from({ length: 12 }, (_, at) => `m${at} = "Ivy.points / ${at}"`);
  await site.press("Scenarios", "Study");
  await site.write(`[players.Ivy]\n[measures]\n${measures.join("\n")}`);
  await site.type({ Trials: "2", [SWEEP]: "players.Ivy.points=1..500" });
  await site.ask();
  await expect(page.locator(".report .warning")).toContainText(["m0 has no value", "too long"]);
});
