// With SCREENSHOTS set to a folder, a picture of each view is kept.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { WEB } from "../tools/local.js";
import { sealedGame, test } from "./site";

// The layout depends on the width alone, and the contrast on the colours alone.
const SCREENS = [
  ["desk", { width: 1440, height: 900 }, "light"],
  ["phone", { width: 360, height: 740 }, "dark"],
] as const;

test("the whole site is under 2.5 MB compressed", () => {
  const dist = path.join(WEB, "dist");
  const sizes = readdirSync(dist, { recursive: true, encoding: "utf8" })
    .filter((name) => path.extname(name))
    .map((name) => gzipSync(readFileSync(path.join(dist, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2.5e6);
});

for (const [screen, viewport, colorScheme] of SCREENS) {
  test(`every view fits a ${screen} and passes axe, in ${colorScheme}`, async ({ site, page }, {
    outputDir,
  }) => {
    const look = async (view: string) => {
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await page.screenshot({
          path: `${folder}/${view}-${screen}-${colorScheme}.png`,
          fullPage: true,
        });
      // The page has no frames, so axe needs no second page. An outdated report is faint on purpose.
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
      const { violations } = await axe.exclude(".dimmed").analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => [view, id, nodes[0]?.html, nodes[0]?.failureSummary]),
        )
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), view)
        .toBe(viewport.width);
    };
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await site.open();
    await expect(page.getByRole("link", { name: "Read the manual" })).toBeInViewport();
    await expect(page.getByRole("button", { name: "Play against the machine" })).toBeInViewport();
    await look("home");

    await site.press("Play against the machine");
    await expect(page.locator(".choices")).toBeInViewport();
    await look("seat");
    if (screen === "phone") await site.press("Examples and real rules");
    await site.press("Starter", "Sconce");

    await site.press("Work out a fight");
    await expect(site.finding).toBeVisible();
    await expect(page.locator(screen === "phone" ? ".glance" : ".finding")).toBeInViewport();
    await look("duel");

    await site.press("Scenarios", "Study");
    await site.fill({
      Seed: "1",
      Trials: "300",
      "Sweep keys, one a line": "rules.dice=1..3",
      "Chart every period": true,
    });
    await site.ask();
    await expect(site.finding).toBeInViewport();
    await look("study");

    if (screen === "phone") await site.press("Examples and real rules");
    await site.press("Season", "Story");
    await site.fill({ Seed: "1" });
    await site.ask();
    await expect(page.getByRole("slider")).toBeInViewport();
    await page.getByRole("slider").fill("6");
    await look("story");

    await site.press("Compare", "Write a proposal");
    await site.fill({ Seed: "1", Trials: "100" });
    await site.ask();
    await site.link();
    await site.write('include = ["season.toml"]\n[rules]\nopening_bonos = 1\n');
    await expect(page.locator(".problems .error")).toBeVisible();
    await look("compare");

    mkdirSync(outputDir, { recursive: true });
    const { bytes, hash } = sealedGame(outputDir);
    await site.press("Referee");
    await site.fill({ "The hash that was published at the start": hash });
    await site.choose("Choose a save", { "game.sconce": bytes });
    await expect(site.finding).toBeVisible();
    await expect(page.locator(".verdict")).toBeInViewport();
    await look("referee");
  });
}

test("a rule can be opened, edited and watched by keyboard alone", async ({ site, page }) => {
  const tabTo = async (name: string) => {
    const isThere = () =>
      page.evaluate(
        (it) =>
          [document.activeElement?.ariaLabel, document.activeElement?.textContent].includes(it),
        name,
      );
    for (let presses = 0; !(await isThere()); presses++) {
      expect(presses, `Tab never reaches ${name}`).toBeLessThan(100);
      await page.keyboard.press("Tab");
    }
  };
  await site.open();
  for (const name of ["Scenarios", "Vote"]) {
    await tabTo(name);
    await page.keyboard.press("Enter");
  }
  await tabTo("The text of examples/vote.toml");
  await page.keyboard.type("# typed\n");
  await expect(site.editor).toContainText("# typed");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(site.finding).toBeVisible();
  await tabTo("Moment of the game");
  await page.keyboard.press("End");
  await expect(page.locator(".period")).not.toHaveText("Period 1");
});
