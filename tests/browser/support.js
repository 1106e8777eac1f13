// Writes registries with the program at EVCOMPAT, and opens them in Chromium.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { launchChromium } = require("./browsers.js");

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const PROJECT = path.join(__dirname, "../..");
const PROGRAM = process.env.EVCOMPAT ?? path.join(PROJECT, "target/debug/evcompat");
const TODAY = "2030-01-15";

const scratch = fs.mkdtempSync(path.join(tmpdir(), "registry-"));
/** @type {ReturnType<typeof launchChromium> | undefined} Started by the first test that needs it. */
let browser;

after(async () => {
  await (await browser)?.close();
  fs.rmSync(scratch, { recursive: true });
});

/**
 * A new folder with these files. What is no string is written as JSON.
 * @param {Record<string, unknown>} files
 */
function folder(files) {
  const root = fs.mkdtempSync(path.join(scratch, "files-"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return root;
}

/**
 * A copy of one of the project's folders, outside any repository.
 * @param {string} original
 */
function copyOf(original) {
  const root = folder({});
  fs.cpSync(path.join(PROJECT, original), root, { recursive: true });
  return root;
}

const shop = () => copyOf("testdata/registry");

/**
 * The URL of a folder's registry.
 * @param {string} root
 * @param {string[]} flags
 */
function registryOf(root, ...flags) {
  const page = path.join(root, "events.html");
  execFileSync(PROGRAM, ["registry", "--today", TODAY, "--output", page, ...flags], { cwd: root, stdio: "pipe" });
  return pathToFileURL(page).href;
}

/**
 * A test in a new tab. It also fails on an error in the page, a dialog, or a request for anything but the page.
 * @param {string} name
 * @param {string} url
 * @param {(page: Page) => Promise<void>} body
 * @param {BrowserContextOptions} [options]
 */
function pageTest(name, url, body, options = {}) {
  test(name, async () => {
    browser ??= launchChromium();
    const page = await (await browser).newPage({ timezoneId: "UTC", ...options });
    /** @type {string[]} */
    const mishaps = [];
    page.on("pageerror", (error) => mishaps.push(String(error.stack)));
    page.on("console", (message) => mishaps.push(message.text()));
    page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || mishaps.push(request.url()));
    await page.clock.setFixedTime(TODAY);
    try {
      await page.goto(url);
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(mishaps, []);
    }
  });
}

/**
 * @param {Page} page
 * @param {string} hash
 */
function go(page, hash) {
  return page.evaluate((target) => {
    location.hash = target;
  }, hash);
}

/**
 * Types into the search box, and waits for the results.
 * @param {Page} page
 * @param {string} query
 */
async function search(page, query) {
  await page.locator("#search").fill(query);
  await page.waitForFunction((typed) => new URLSearchParams(location.hash.slice(1)).get("q") === typed, query);
}

/**
 * The text of each match, on one line.
 * @param {Page} page
 * @param {string} selector
 */
async function texts(page, selector) {
  const all = await page.locator(selector).allInnerTexts();
  return all.map((text) => text.replace(/\s+/g, " ").trim());
}

/**
 * Follows every link from the first view on, and gives what each view holds.
 * @param {Page} page
 */
function crawl(page) {
  return page.evaluate(() => {
    const hashes = new Set(["#view=events", location.hash || "#view=events"]);
    const views = [];
    for (const hash of hashes) {
      location.replace(hash);
      for (const link of document.querySelectorAll("a[href^='#']")) hashes.add(link.getAttribute("href") ?? "");
      views.push({
        hash,
        heading: document.querySelector("h1")?.textContent ?? "",
        text: `${document.title}\n${document.querySelector("main")?.textContent}`,
        tags: [...new Set(Array.from(document.querySelectorAll("main *"), (element) => element.localName))],
        overflow: document.documentElement.scrollWidth - innerWidth,
      });
    }
    return views;
  });
}

module.exports = { copyOf, crawl, folder, go, pageTest, registryOf, search, shop, texts };
