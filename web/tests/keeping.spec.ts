// A visitor's work is never lost.
import { expect, type Route } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { fragment, Site, test } from "./site";

const CLUB = {
  "club.toml": 'include = "base.toml"\nroster = "people.csv"\nscript = "next"\n',
  "base.toml": "rules.dice = 2\n",
  "people.csv": "name\nIvy\nJon\n",
};

function linkTo(title: string) {
  const text = `title = "${title}"\nscript = "next"\n[players.Ivy]\n`;
  const files = { "a.toml": text };
  return fragment({ question: "run", values: { seed: "1" }, scenario: "a.toml", files });
}

async function openClub(site: Site) {
  await site.open();
  await site.press("Scenarios");
  await site.choose("Open", CLUB);
  await expect(site.page.getByRole("button", { name: "people.csv", exact: true })).toBeVisible();
}

async function downloaded(site: Site) {
  const { name, buffer } = await site.download("Download");
  return [name, ...Object.keys(unzipSync(buffer)).sort()];
}

async function ownFiles(site: Site) {
  await site.press("Scenarios");
  return site.page.locator(".catalogue section", { hasText: "Your files" }).getByRole("button");
}

test("a scenario with an error keeps its include and its roster", async ({ site, page }) => {
  const all = ["club.zip", "base.toml", "club.toml", "people.csv"];
  await openClub(site);
  await site.append('half = "unfinished');
  await page.reload();
  await expect(page.locator(".problems .error").first()).toBeVisible();
  expect(await downloaded(site)).toEqual(all);
  await site.open(await site.link());
  await expect(page.getByText("You are reading a shared link")).toBeVisible();
  expect(await downloaded(site)).toEqual(all);
  await site.press("Keep a copy");
  await expect(await ownFiles(site)).toContainText(["2/base.toml", "2/club.toml", "2/people.csv"]);
});

test("Download gives the open files, whichever file the story plays", async ({ site, page }) => {
  await openClub(site);
  await page.getByText("More options").click();
  await page.getByLabel("Play another file").selectOption("examples/risk.toml");
  await site.type({ Seed: "3" });
  expect(await downloaded(site)).toEqual(["club.zip", "base.toml", "club.toml", "people.csv"]);
});

test("what is made of a link outlasts its tab and other links", async ({ site, context }) => {
  const first = new Site(await context.newPage());
  await first.open(linkTo("First"));
  await first.append("# edited");
  await first.press("New");
  await first.append("# made");
  await first.open(linkTo("Second"));
  await expect(first.editor).toContainText("Second");
  await first.append("# too");
  await first.page.close();

  await site.open();
  await site.press("Scenarios", "Study");
  await site.type({ Trials: "77" });
  await site.press("scenario.toml");
  await expect(site.editor).toContainText("# made");
  await site.press("Keep a copy", "1/a.toml");
  await expect(site.editor).toContainText("# edited");
  await expect(site.page.getByLabel("Seed")).toHaveValue("1");
  await site.press("1/mine/1/scenario.toml");
  await expect(site.editor).toContainText("# made");
  await site.press("Starter", "Study");
  await expect(site.page.getByLabel("Trials", { exact: true })).toHaveValue("77");
  await site.press("a.toml");
  await expect(site.editor).toContainText("# too");
});

test("a kept duel leaves the visitor's own duel alone", async ({ site, page }) => {
  const values = { "attacker.strength": "7", "attacker.savage": "1", "set.rules.dice": "2" };
  await site.open("/duel");
  await site.type({ Dice: "5" });
  await site.open(fragment({ question: "duel", values, files: {} }));
  await expect(site.answer).toContainText("rules.dice=2");
  const sent = await site.json();
  await site.press("Keep a copy");
  await site.ask();
  expect(await site.json()).toBe(sent);
  await site.press("Duel");
  await expect(page.getByLabel("Dice")).toHaveValue("5");
});

test("a changed link is marked, and can be shown as it was sent", async ({ site, page }) => {
  const mark = page.getByText("You have changed it");
  await site.open(linkTo("Theirs"));
  await site.ask();
  await expect(mark).toHaveCount(0);
  await site.type({ Seed: "22" });
  await expect(mark).toBeVisible();
  await site.append("# mine");
  await site.press("Back to my work");
  await site.open(linkTo("Theirs"));
  await expect(mark).toBeVisible();
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/link.png` });
  await site.press("Show it as sent");
  await page.reload();
  await expect(page.getByLabel("Seed")).toHaveValue("1");
  await expect(site.editor).not.toContainText("# mine");
  await expect(mark).toHaveCount(0);
  await site.press("Back to my work", "Scenarios", "1/a.toml");
  await expect(site.editor).toContainText("# mine");
});

test("a study and its form wait while another file is open", async ({ site, page }) => {
  const trials = page.getByLabel("Trials", { exact: true });
  await site.open();
  await site.press("Scenarios", "Study");
  await site.type({ Trials: "1e10" });
  await site.press("Run the study", "Risk");
  await expect(trials).toHaveValue("");
  await site.type({ Trials: "50" });
  await site.ask();
  const risk = await site.json();
  await site.press("Starter");
  await expect(trials).toHaveValue("1e10");
  await expect(site.finding).toBeVisible();
  await site.press("Stop");
  await site.append("# another file");
  await site.press("Risk");
  expect(await site.json()).toBe(risk);
  await expect(page.locator(".outdated")).toHaveCount(0);
});

test("a comparison that is stopped in its search keeps its trials", async ({ site, page }) => {
  await site.open();
  await site.press("Scenarios", "Compare", "Write a proposal");
  await site.type({ Trials: "20", "Trials for the search": "1e9" });
  await site.fill({ "Search each file for a loophole": true });
  await site.press("Compare them");
  await expect(site.answer).toContainText("20 trials of each file");
  await site.press("Stop");
  await expect(site.answer).toContainText("PARTIAL");
  await expect(page.getByText("20 trials of each file")).toBeVisible();
});

test("each tab keeps its own place, forms and undo", async ({ site, page, context }) => {
  await site.open();
  await site.press("Scenarios");
  await site.type({ Seed: "11" });
  await site.append("# one");
  const other = new Site(await context.newPage());
  await other.open();
  await other.append("\n# two");
  await other.press("Risk", "Study");
  await other.type({ Seed: "22" });
  await expect(site.editor).toContainText("# two");
  await site.editor.press("ControlOrMeta+z");
  await expect(site.editor).not.toContainText("# one");
  await expect(site.editor).toContainText("# two");
  for (const [tab, seed, file] of [
    [other.page, "22", "risk"],
    [page, "11", "starter"],
  ] as const) {
    await tab.reload();
    await expect(tab.getByLabel("Seed")).toHaveValue(seed);
    await expect(tab.getByLabel(`The text of examples/${file}.toml`)).toBeVisible();
  }
});

test("a deleted scenario takes its roster, unless another needs it", async ({ site, page }) => {
  page.on("dialog", (dialog) => void dialog.accept());
  await openClub(site);
  await site.press("1/base.toml");
  await site.append('roster = "people.csv"');
  await site.press("1/club.toml", "Delete");
  await expect(await ownFiles(site)).toHaveText(["1/base.toml", "1/people.csv"]);
  await site.press("1/base.toml", "Delete");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("mine/");
});

test("no key is lost when the engine arrives in the middle of a word", async ({ site, page }) => {
  const request = new Promise<Route>((resolve) => void page.route("**/*.wasm", resolve));
  await site.open(linkTo("Slow"));
  await site.append("# be");
  await (await request).continue();
  await expect(page.getByText("No errors")).toBeVisible();
  await page.keyboard.type("fore");
  await expect(site.editor).toContainText("# before");
});

test("work that the last release stored still opens", async ({ site, page }) => {
  const kept = {
    view: "scenario",
    files: { "mine/1/a.toml": "# kept" },
    scenario: "mine/1/a.toml",
    question: "sim",
    values: { sim: { trials: "12" } },
  };
  await page.addInitScript(
    (it) => localStorage.setItem("sconce.work.v1", it),
    JSON.stringify(kept),
  );
  await site.open();
  await expect(site.editor).toHaveText("# kept");
  await expect(page.getByLabel("Trials", { exact: true })).toHaveValue("12");
});

test.describe("a zip", () => {
  const zipped = (files: Record<string, string>) =>
    Buffer.from(
      zipSync(Object.fromEntries(Object.entries(files).map(([it, text]) => [it, strToU8(text)])), {
        level: 0,
      }),
    );
  /** The zip with other bytes in place of each `old`. */
  const patched = (zip: Buffer, old: string, bytes: Buffer) =>
    Buffer.from(zip.toString("latin1").replaceAll(old, bytes.toString("latin1")), "latin1");

  test.beforeEach(async ({ site }) => {
    await site.open();
    await site.press("Scenarios");
  });

  test("with a changed byte is refused", async ({ site, page }) => {
    await site.choose("Open", { "a.zip": patched(zipped(CLUB), "= 2", Buffer.from("= 3")) });
    await expect(page.getByRole("alert")).toContainText("a.zip is damaged");
    await expect(await ownFiles(site)).toHaveCount(0);
  });

  test("has its names read as any desktop writes them", async ({ site, page }) => {
    const spellings = [Buffer.from("è"), Buffer.from("è".normalize("NFD")), Buffer.from([0x8a])];
    for (const [at, letter] of spellings.entries()) {
      const name = `r${"Q".repeat(letter.length)}gles.toml`;
      const zip = zipped({ "game.toml": 'include = "règles.toml"', [name]: "[players.Ivy]" });
      const bytes = Buffer.concat([Buffer.from("r"), letter, Buffer.from("gles.toml")]);
      await site.choose("Open", { "a.zip": patched(zip, name, bytes) });
      await expect(
        page.getByRole("button", { name: `${at + 1}/règles.toml` }).first(),
      ).toBeVisible();
      await expect(page.getByText("No errors")).toBeVisible();
    }
  });

  test("opens without the files that no scenario reads", async ({ site, page }) => {
    await site.choose("Open", { "a.zip": zipped({ ...CLUB, LICENSE: "MIT", "map.png": "\0" }) });
    await expect(await ownFiles(site)).toHaveCount(3);
    await expect(page.getByText("Left out")).toContainText("LICENSE, map.png");
    await expect(page.getByText("No errors")).toBeVisible();
  });
});
