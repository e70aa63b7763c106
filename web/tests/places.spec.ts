// Getting about the site, with the network and without it.
import { expect } from "@playwright/test";
import { serve, WEB } from "../tools/local.js";
import { fragment, Site, test } from "./site";

test("each view has an address, and Back retraces them", async ({ site, page }) => {
  await site.open();
  await site.press("Try a rule", "Risk", "Solve", "Referee");
  await page.goBack();
  await expect(page).toHaveURL(/#\/scenario\/solve\/examples\/risk.toml$/);
  await expect(page.getByRole("button", { name: "Solve it" })).toBeVisible();
  await page.goBack();
  await page.goBack();
  await expect(page.getByLabel("The text of examples/starter.toml")).toBeVisible();
  await page.goBack();
  await expect(page.getByText("Find out what a rule does")).toBeVisible();
  await page.goForward();
  await expect(site.editor).toBeVisible();

  await site.open("/scenario/sim/mine/9/a.toml");
  await expect(page.getByRole("alert")).toContainText("no file mine/9/a.toml");

  await site.open(fragment({ question: "duel", values: { "set.rules.dice": "2" }, files: {} }));
  await site.press("Referee");
  await page.goBack();
  await expect(page.getByLabel("Dice")).toHaveValue("2");
  await expect(page.getByText("You are reading a shared link")).toBeVisible();
});

test("the page and its manual work after their host has gone", async ({ browser }) => {
  const [host, context] = [
    await serve(WEB, 0),
    await browser.newContext({ serviceWorkers: "allow" }),
  ];
  const site = new Site(await context.newPage());
  const { page } = site;
  await page.goto(`${host.url}dist/#/scenario`);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
  await host.stop();
  await site.ask();
  await expect(site.finding).toBeVisible();
  await page.reload();
  await site.ask();
  await expect(site.finding).toBeVisible();
  const [manual] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Manual" }).first().click(),
  ]);
  await manual.locator('a[href$="browser.html"]').first().click();
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("In a browser");
  await context.close();
});
