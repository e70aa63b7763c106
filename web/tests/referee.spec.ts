import { mkdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { sconce, sealedGame, test } from "./site";

const HASH = "The hash that was published at the start";

test("a dropped save gets its verdict and its interventions", async ({ site, page }, {
  outputDir,
}) => {
  mkdirSync(outputDir, { recursive: true });
  const { save, bytes, hash } = sealedGame(outputDir);
  await site.open();
  await site.press("Referee");
  const dataTransfer = await page.evaluateHandle(
    (numbers) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([new Uint8Array(numbers)], "game.sconce"));
      return dropped;
    },
    [...bytes],
  );
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".verdict")).toContainText("no hash was checked");

  await site.fill({ [HASH]: ` ${hash.toUpperCase()} ` });
  await site.ask();
  await expect(page.locator(".verdict")).toContainText("match the published hash");
  await expect(page.getByRole("row", { name: /referee's edit set Bob health 20/ })).toBeVisible();
  expect(await site.json()).toBe(sconce(["replay", save, "--hash", hash, "--json"]));

  await site.fill({ [HASH]: "0".repeat(64) });
  await expect(page.locator(".verdict")).toHaveCount(0);
  await site.ask();
  await expect(page.locator(".verdict")).toContainText("does not check out");

  await site.choose("Choose a save", { "cut.sconce": bytes.subarray(0, -20) });
  await expect(page.getByRole("alert")).toHaveText("cut.sconce is damaged: it is cut short.");
  await expect(page.locator(".verdict")).toContainText("ask the referee to publish it again");

  await site.fill({ [HASH]: "12" });
  await site.ask();
  await expect(page.getByRole("alert")).toContainText("Invalid value 12 for the hash");
  await expect(page.locator(".verdict")).toHaveCount(0);
});
