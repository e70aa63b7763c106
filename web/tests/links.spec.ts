import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { fragment, sconce, Site, test } from "./site";

const HOSTILE = "<img src=x onerror=alert(1)></style><script>alert(1)</script>";

function story(text: string, more = {}) {
  return {
    question: "run",
    values: { seed: "1" },
    scenario: "a.toml",
    files: { "a.toml": text },
    ...more,
  };
}

test("a link gives another reader the same numbers", async ({ site, browser }) => {
  await site.open();
  await site.press("Scenarios", "Roster", "Compare", "Write a proposal");
  await site.fill({ Trials: "200" });
  const link = await site.link();
  await site.ask();
  const reader = new Site(await browser.newPage());
  await reader.open(link);
  await reader.ask();
  expect(await reader.json()).toBe(await site.json());
  await reader.page.close();
});

test("a link of version 1 still opens", async ({ site }) => {
  await site.open(
    "v1.eJwdy0EKgCAQBdC7_LW4aBPMbUR_JQ1GztgmvHvQ278X96B5vRoEZVAR8CQdNMiL5J7yyR7NO9vuBwQrAowe-1BaLDUTggUzYKv6tzk_DTsdMQ",
  );
  await expect(site.finding).toBeVisible();
  expect(await site.json()).toBe(
    sconce("duel --attacker strength=7 --set rules.dice=2 --json".split(" ")),
  );
});

test("a link replaces none of the visitor's work, even when it is edited or kept", async ({
  site,
  page,
}) => {
  await site.open();
  await site.press("Scenarios");
  await site.write("# mine");
  await site.open(
    fragment(
      story("", {
        scenario: "examples/starter.toml",
        files: { "examples/starter.toml": "# theirs" },
      }),
    ),
  );
  await expect(site.editor).toHaveText("# theirs");
  await site.write("# theirs, edited");
  await page.reload();
  await expect(site.editor).toHaveText("# theirs, edited");
  await site.press("Back to my work");
  await expect(site.editor).toHaveText("# mine");
  await page.goBack();
  await site.press("Keep a copy");
  await expect(page.getByText("You are reading a shared link")).toHaveCount(0);
  await expect(site.editor).toHaveText("# theirs, edited");
  await site.press("Starter edited");
  await expect(site.editor).toHaveText("# mine");
});

test("a link's text stays text", async ({ site, page }) => {
  const name = JSON.stringify(HOSTILE);
  const text = `title = ${name}\nscript = "'${HOSTILE}' attack Bob"\n[rooms.${name}]\n[players]\n${name} = {}\nBob = {}\n[measures]\n${name} = "Bob.health"`;
  const path = "<img src=x onerror=alert(1)>.toml";
  await site.open(fragment(story("", { scenario: path, files: { [path]: text } })));
  for (const question of ["Story", "Study"]) {
    await site.press(question);
    await site.ask();
    await expect(page.locator(".report h1")).toContainText(HOSTILE);
    await expect(
      page.locator("main :is(img[src], script), .report img, .report script"),
    ).toHaveCount(0);
  }
  await site.fill({ Seed: HOSTILE });
  await site.ask();
  await expect(page.getByRole("alert")).toContainText(HOSTILE);
});

test("nothing heavy starts by itself", async ({ site, page }) => {
  await page.clock.install();
  const links = [
    { question: "duel", values: { trials: "1e11", seed: "1" }, files: {} },
    {
      question: "duel",
      values: { "attacker.health": "9000", "attacker.resiliance": "9000" },
      files: {},
    },
    { question: "duel", values: { vary: "attacker.strength=1..1000" }, files: {} },
    story('script = "next 1000000"\n[players.Crowd]\ncount = 100000', { question: "sim" }),
  ];
  for (const link of links) {
    await page.goto("about:blank");
    await site.open(fragment(link));
    await expect(page.getByText("You are reading a shared link")).toBeVisible();
    await page.clock.runFor(5_000);
    expect(await site.answer.getAttribute("data-state")).toBe("idle");
  }
});

test("a broken or oversized link gets a clear message, above the visitor's own work", async ({
  site,
  page,
}) => {
  const good = fragment(story("# fine"));
  const cases = [
    [good.slice(0, -9), "damaged"],
    ["v1.%%%", "damaged"],
    ["anything", "damaged"],
    [fragment([1, 2]), "damaged"],
    [fragment(story("", { scenario: "other.toml" })), "damaged"],
    [fragment(story("", { scenario: "constructor" })), "damaged"],
    [fragment(story("", { scenario: "../a.toml", files: { "../a.toml": "" } })), "damaged"],
    [fragment(story("", { values: { seed: 1 } })), "damaged"],
    [fragment(story("", { values: { save: "x" } })), "“save”, which this page does not have"],
    [fragment(story("", { question: "bench" })), "“bench”, which this page does not have"],
    [good.replace("v1", "v2"), "version 2"],
    [
      `v1.${deflateSync(Buffer.alloc(100 << 20, " ")).toString("base64url")}`,
      "more than a link can hold",
    ],
    [`v1.${"A".repeat(300_000)}`, "more than a link can hold"],
  ] as const;
  await site.open("/duel");
  for (const [link, message] of cases) {
    await site.open(link);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(site.finding).toContainText("58.1");
    await site.press("Dismiss");
  }
});
