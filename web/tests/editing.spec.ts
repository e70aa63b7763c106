import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { EVENT_NAMES } from "../src/editor/events";
import { SCENARIOS, sconce, test } from "./site";

test.beforeEach(async ({ site, page }) => {
  await site.open("/scenario");
  await expect(page.getByText("No errors")).toBeVisible();
});

test("an error is marked where it is, and goes when it is mended", async ({ site, page }) => {
  await site.write(`script = "'𝒜l' attack Bobb"\n[players]\n"𝒜l" = {}\nBob = {}\n`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Bobb");
  await page.getByRole("button", { name: /Error in starter.toml, line 1.*Bob/ }).click();
  await page.keyboard.type("Bob");
  await expect(page.getByText("No errors")).toBeVisible();
  await expect(page.locator(".code-word")).toHaveText("attack");
});

test("keys, choices, names and steps are completed", async ({ site, page }, { outputDir }) => {
  const cases = [
    ["[rules]\n", "openi", "opening_bonus"],
    ['[rules]\ndeath = "', "resp", "respawn"],
    ["[players]\nAlice = { ", "stre", "strength"],
    ['script = "Alice use ', "Band", "Bandage"],
    ['[abilities.X]\non.deal_damage = ["', "diseng", "disengage"],
    ['[abilities.X]\non.kill = ["', "vic", "victim"],
  ] as const;
  for (const [before, typed, whole] of cases) {
    // The error at the top keeps the names of the last text that had none.
    await site.write(`mistake = 1\n${before}`);
    await page.keyboard.type(typed);
    await page.getByRole("option").filter({ hasText: whole }).first().click();
    await expect(site.editor).toContainText(`${before.split("\n").at(-1) ?? ""}${whole}`);
  }

  const rules = Object.entries(EVENT_NAMES).map(([event, names]) => {
    const steps = names.map((name) => `let the_${name} = ${name}`);
    return `${event.replace("FIELD", "points")} = ${JSON.stringify(steps)}`;
  });
  mkdirSync(outputDir, { recursive: true });
  const text = `[players.Ivy]\n[laws.Every]\n${rules.join("\n")}`;
  writeFileSync(path.join(outputDir, "events.toml"), text);
  sconce(["check", "events.toml"], { cwd: outputDir });
});

test("every example and real rule is one click away, and plays", async ({ site, page }) => {
  const count = ["examples", "library", "studies"]
    .flatMap((it) => readdirSync(path.join(SCENARIOS, it)))
    .filter((it) => it.endsWith(".toml")).length;
  const buttons = page.locator(".catalogue li button");
  await expect(buttons).toHaveCount(count);
  for (const button of await buttons.all()) {
    await button.click();
    await site.ask();
    await expect(page.locator(".trouble")).toHaveCount(0);
    await expect(page.locator(".token").first()).toBeVisible();
  }
});

test("a new scenario and a proposal for it can be compared", async ({ site, page }) => {
  await site.press("New", "Compare", "Write a proposal");
  await expect(site.editor).toContainText('include = ["scenario.toml"]');
  await site.ask();
  await expect(site.answer).toContainText("rules.opening_bonus");

  // The story does not read the proposal, which is still on show.
  await site.press("Story");
  await site.append("dise = 1");
  await expect(page.locator(".problems")).toContainText("Error in scenario-proposed.toml");
  await site.press("Ask about it");
  await site.ask();
  await expect(page.getByRole("alert")).toContainText("dise");
});

test("a scenario downloads with its includes and roster, and opens again", async ({
  site,
  page,
}) => {
  await site.press("Roster");
  await site.fill({ Seed: "1" });
  await site.ask();
  const before = await site.json();
  const { name, buffer } = await site.download("Download");
  expect(Object.keys(unzipSync(buffer)).sort()).toEqual([
    "examples/players.csv",
    "examples/roster.toml",
    "house.toml",
  ]);
  await site.choose("Open", { [name]: buffer });
  await expect(page.getByRole("button", { name: "1/examples/roster.toml" })).toHaveAttribute(
    "aria-current",
    "true",
  );
  await site.fill({ Seed: "1" });
  await site.ask();
  expect(await site.json()).toBe(before);
});

test("loose files find each other by name", async ({ site, page }) => {
  await site.choose("Open", {
    "house.toml": "[rooms.Attic]",
    "people.txt": "name\nIvy\n",
    "game.toml": 'include = ["../house.toml", "rules/late.toml"]\nroster = "data/people.txt"',
  });
  await expect(page.locator(".problems")).toContainText("late.toml");
  await site.choose("Open", { "late.toml": 'script = "next"' });
  await expect(page.getByText("No errors")).toBeVisible();
  await site.ask();
  await expect(page.locator(".room :is(h3, .name)")).toHaveText(["Attic", "Ivy"]);
});

test("a missing roster can follow, as a spreadsheet saves it", async ({ site, page }) => {
  await site.choose("Open", { "game.toml": '\ufeffroster = "people.csv"\r\nscript = "next"\r\n' });
  await expect(page.locator(".problems")).toContainText("people.csv");
  await site.choose("Open", { "people.csv": Buffer.from("name,strength\r\nZoë,7\r\n", "latin1") });
  await expect(page.getByText("No errors")).toBeVisible();
  await site.ask();
  await expect(page.locator(".token .name")).toHaveText("Zoë");

  page.on("dialog", (dialog) => void dialog.accept());
  const saved = [
    ["Łukasz", Buffer.from("\ufeffname\r\nŁukasz\r\n", "utf16le")],
    // Windows-1251, which Russian Excel writes.
    ["Владимир", Buffer.from("6e616d650ac2ebe0e4e8ece8f00a", "hex")],
  ] as const;
  for (const [name, bytes] of saved) {
    await site.choose("Open", { "people.csv": bytes });
    await expect(page.locator(".outdated")).toBeVisible();
    await site.ask();
    await expect(page.locator(".token .name")).toHaveText(name);
  }
});

test("files that cannot be used are refused with the reason", async ({ site, page }) => {
  const cases = [
    ["photo.toml", Buffer.from([1, 0, 2]), "cannot be read as text"],
    ["rules.zip", "no zip", "is not a zip"],
    ["people.csv", "name\nAl\n", "None of these files is a scenario"],
    ["huge.toml", "#".repeat(5 << 20), "sconce run"],
  ] as const;
  for (const [name, contents, reason] of cases) {
    await site.choose("Open", { [name]: contents });
    await expect(page.getByRole("alert")).toContainText(reason);
  }
});

test("work survives a reload, and an example can be restored", async ({ site, page }) => {
  await site.write('title = "Mine"');
  await site.fill({ Seed: "12" });
  await page.reload();
  await expect(site.editor).toHaveText('title = "Mine"');
  await expect(page.getByLabel("Seed")).toHaveValue("12");
  page.once("dialog", (dialog) => void dialog.accept());
  await site.press("Restore");
  await expect(site.editor).toContainText("Alice picks a fight");
});

test("a scenario that is too large is refused with its command", async ({ site, page }) => {
  await site.write(
    'seed = 1\nscript = "next"\n[players.Crowd]\ncount = 10_000_000\n[measures]\nliving = "count(p in everyone)"',
  );
  for (const [question, job] of [
    ["Story", "run"],
    ["Study", "sim"],
  ] as const) {
    await site.press(question);
    await site.ask();
    await expect(page.getByRole("alert")).toContainText("too large for a browser");
    await expect(page.getByRole("alert")).toContainText(
      `sconce ${job} examples/starter.toml --seed 1`,
    );
  }
});

test("a crowd has a report but no map", async ({ site, page }) => {
  await site.write('script = "next"\n[players.Crowd]\ncount = 100_001');
  await site.ask();
  await expect(site.answer).toContainText("A map holds 120 players");
  await expect(page.locator(".token")).toHaveCount(0);
});

test("an include keeps its tab while the text has an error, and undo outlasts a change of tab", async ({
  site,
  page,
}) => {
  await site.press("Season");
  await expect(page.getByRole("button", { name: "house.toml" })).toBeVisible();
  await site.write("include = [");
  await expect(page.locator(".problems .error").first()).toBeVisible();
  await site.press("house.toml");
  await expect(site.editor).toContainText("A small House");
  await site.press("season.toml");
  await site.editor.press("ControlOrMeta+z");
  await expect(page.getByText("No errors")).toBeVisible();
  await site.press("Duel", "Scenarios");
  await site.editor.press("ControlOrMeta+y");
  await expect(site.editor).toHaveText("include = [");
  await site.press("Hide editor");
  await expect(site.editor).toBeHidden();
});

test("an error names boxes, and no flags", async ({ site, page }) => {
  await site.press("Exploit");
  await site.ask();
  await expect(page.getByRole("alert")).toHaveText(
    "“Player” is required. Say whose policy to search for, like Ann in “Player”.",
  );
  await site.fill({ "Trials for the search": "many" });
  await site.ask();
  await expect(page.getByRole("alert")).toContainText("for “Trials for the search”");
  await site.press("Tune");
  await site.ask();
  await expect(page.getByRole("alert")).toContainText(
    "0..4 in “Keys that may change” and attacker_wins",
  );
  await expect(page.getByRole("alert")).not.toContainText("--");
  await site.press("Compare");
  await site.ask();
  await expect(page.getByRole("alert")).toContainText("Press “Write a proposal”, or add a file.");
  await site.press("Builds");
  await site.ask();
  await expect(page.getByRole("alert")).toContainText("Add “Player”, or choose “Use exact duels");
  await site.write('include = "lost.toml"');
  await site.press("Story");
  await site.ask();
  await expect(page.getByRole("alert")).toContainText(
    "In starter.toml, line 1: cannot read examples/lost.toml: there is no such file.",
  );
});

test("the map follows a game that changes", async ({ site, page }) => {
  await site.write(
    `script = """\namend rooms.Attic={}\njoin Dave room=Attic\nleave Bob\n"""\n[rooms.Hall]\n[players]\nAlice = {}\nBob = {}`,
  );
  await site.ask();
  await expect(page.locator(".room :is(h3, .name)")).toHaveText(["Hall", "Alice", "Bob"]);
  await page.getByRole("slider").press("End");
  await expect(page.locator(".room :is(h3, .name)")).toHaveText(["Hall", "Alice", "Attic", "Dave"]);
});
