// Turns the README and docs/ into pages of the site.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

/** Whoever reads the manual here has the page itself, and need not download pictures of it. */
const LIVE_PICTURES = new Map([
  ["browser.png", { view: "scenario", words: "Open the editor" }],
  ["report.png", { view: "duel", words: "See a report" }],
]);

/**
 * @param {string} name
 * @param {string} text
 * @param {string[]} names All that the manual has.
 * @param {string} style
 */
function pageOf(name, text, names, style) {
  const folder = path.posix.dirname(name);
  const top = "../".repeat(name.split("/").length);
  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      image({ href }) {
        const live = LIVE_PICTURES.get(path.posix.basename(href));
        return live ? `<a href="${top}#/${live.view}">${live.words}</a>.` : false;
      },
      // A link to a file of the repository leads nowhere on the site, so only its words are kept.
      link(token) {
        const [file] = token.href.split("#");
        if (/^https?:/.test(token.href)) return false;
        if (file && !names.includes(path.posix.join(folder, file)))
          return this.parser.parseInline(token.tokens);
        token.href = token.href.replace(/\.md(?=#|$)/, ".html");
        return false;
      },
    },
  });
  const body = marked.parse(text, { async: false });
  const title = /<h1.*?<\/h1>/.exec(body)?.[0].replace(/<.*?>/g, "") ?? "Sconce";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${top}icon.svg">
<link rel="stylesheet" href="${top}${style}">
<nav><a href="${top}">Back to Sconce</a> · <a href="${top}manual/README.html">The manual</a></nav>
<main>${body}</main>
</html>
`;
}

/**
 * The files of the manual, by their paths in the site.
 * @param {string} repository
 * @param {string} style The path of its style sheet in the site.
 * @returns {[string, string | Buffer][]}
 */
export function manual(repository, style) {
  const docs = readdirSync(path.join(repository, "docs"), { recursive: true, encoding: "utf8" })
    .map((name) => `docs/${name.replaceAll(path.sep, "/")}`)
    .filter(
      (name) => /\.(md|png|svg)$/.test(name) && !LIVE_PICTURES.has(path.posix.basename(name)),
    );
  const names = ["README.md", ...docs];
  return names.map((name) => {
    const bytes = readFileSync(path.join(repository, name));
    if (!name.endsWith(".md")) return [`manual/${name}`, bytes];
    return [`manual/${name.replace(/md$/, "html")}`, pageOf(name, bytes.toString(), names, style)];
  });
}
