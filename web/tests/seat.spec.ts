// A visitor takes a seat, and plays the game that the command would.
import { expect } from "@playwright/test";
import { sconce, test } from "./site";

test("a seat shows only what its player knows, and its game is the command's", async ({
  site,
  page,
}) => {
  const choices = page.getByRole("group", { name: "Your choices" });
  const hand = (name: string) =>
    page.locator(".token", { hasText: name }).locator("div", { hasText: "hand" }).locator("dd");
  await site.open();
  await site.press("Play against the machine");
  await expect(site.answer).toContainText("You are Ann");

  await site.fill({ "Your player": "Bob", Seed: "2" });
  await expect(page.locator(".outdated")).toBeVisible();
  await site.ask();
  await expect(hand("Ann")).toHaveText("3 unseen");
  await expect(hand("Bob")).toHaveText("Duke (rank 3), Knight (rank 2), Page (rank 1)");
  await expect(page.locator(".game > .stats")).toContainText("deck2 unseen");

  let [input, menus] = ["", ""];
  while (await choices.isVisible()) {
    const buttons = choices.getByRole("button");
    const offered = await buttons.evaluateAll((all) => all.map((it) => it.ariaLabel));
    menus += offered.map((it, at) => `  ${at + 1}. ${it}\n`).join("");
    input += `${offered.length}\n`;
    await buttons.last().click();
    await expect(site.answer).toHaveAttribute("data-state", "ended");
  }
  const told = sconce("play examples/hidden-hands.toml --as Bob --seed 2".split(" "), { input });
  expect(menus).toBe(told.match(/^ {2}\d+\. .*\n/gm)?.join(""));
  expect(told).toContain((await page.locator(".choices b").innerText()).trim());
  const story = await page.locator(".told .event").allInnerTexts();
  expect(story.length).toBeGreaterThan(6);
  for (const line of story) expect(told).toContain(line);
  // Only the editor's checker is left.
  await expect.poll(() => page.workers().length).toBe(1);
});

test("rivals search, on a board whose cells are a stat", async ({ site, page }) => {
  await site.open("/scenario/play");
  await site.write(`script = "next until ended"
rules = { turns = "one by one", picks = 1, actions = [] }
stats.mark = { of = "game", per = "1..9", holds = "player" }
stats.bluff = { start = 7, seen_by = "owner" }
players = { Cross = {}, Nought = { policy = "first" } }
policies.first = ["perform Mark with cell = best by -cell"]
[ordinances.Mark]
must = true
takes.cell = "those(i in 1..9 where mark[i] == none)"
steps = ["mark[cell] = self", "win self if cell == 8"]`);
  const cells = page.locator(".numbered dd");
  for (const [rivals, marks] of [
    ["Follow their policies", ["Nought", "", "", "", "", "Cross", "", "", ""]],
    ["Search for good moves", ["", "", "", "", "", "Cross", "", "Nought", ""]],
  ] as const) {
    await page.getByLabel("The others").selectOption(rivals);
    await site.ask();
    await expect(page.locator(".token dd")).toHaveText(["7", "?"]);
    await site.press("perform Mark with cell = 6");
    await expect(cells).toHaveText(marks);
  }
  await expect(site.answer).toContainText("The game is over. Nought won.");

  await site.fill({ "Your player": "Crosss" });
  await site.ask();
  await expect(page.getByRole("alert")).toContainText(/^In “Your player”: .*Cross/);
});

test("a grid is a board, and piles are in view", async ({ site, page }) => {
  await site.open("/scenario/run/examples/skirmish.toml");
  await site.ask();
  await expect(page.locator(".square")).toHaveCount(12);
  await expect(page.locator(".square").last().locator(".name")).toHaveCount(3);
  const [first, below] = await Promise.all(
    [0, 4].map((at) => page.locator(".square").nth(at).boundingBox()),
  );
  expect(below?.x).toBe(first?.x);

  await site.press("Deck builder");
  await site.fill({ Seed: "1" });
  await site.ask();
  await page.getByRole("slider").press("End");
  const { piles } = JSON.parse(await site.json()) as { piles: { market: { kind: string }[] } };
  expect(piles.market).toHaveLength(4);
  for (const { kind } of piles.market)
    await expect(page.locator(".game > .stats div", { hasText: "market" })).toContainText(kind);
});
