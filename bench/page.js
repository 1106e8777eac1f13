// Prints as JSON how many milliseconds the registry page at the given path makes its reader wait.

const { pathToFileURL } = require("node:url");
const { launchChromium } = require("../tests/browser/browsers.js");

const RUNS = 11;
const QUERY = "instance name";
/** Milliseconds, as at 60 words a minute. */
const BETWEEN_KEYS = 200;

/** Runs before the page's script, which listens for keys once it can answer them. */
function noteReadiness() {
  const listen = addEventListener;
  /** @type {(type: string, listener: EventListener) => void} */
  const spy = (type, listener) => {
    if (type === "keydown") requestAnimationFrame(() => setTimeout(() => performance.mark("ready")));
    listen(type, listener);
  };
  Object.assign(window, { addEventListener: spy });
}

/**
 * From the start of a frame in which the search box changes, until that frame is drawn.
 * @param {string} text
 */
async function keystroke(text) {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  await new Promise(requestAnimationFrame);
  // What a frame's callback leaves to a timer runs once that frame is drawn.
  const [start, frameEnd] = [performance.now(), new Promise((end) => setTimeout(end))];
  box.value = text;
  box.dispatchEvent(new Event("input"));
  await frameEnd;
  return performance.now() - start;
}

/** @param {number[]} values */
function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} path
 */
async function visit(browser, path) {
  const page = await browser.newPage();
  await page.addInitScript(noteReadiness);
  await page.goto(pathToFileURL(path).href, { timeout: 0 });
  await page.waitForFunction(() => performance.getEntriesByName("ready").length > 0, null, { timeout: 0 });
  // A reader takes a moment before they type.
  await page.waitForTimeout(1000);
  const opening = await page.evaluate(() => ({
    view: performance.getEntriesByName("ready")[0].startTime,
    elements: document.querySelectorAll("*").length,
  }));
  await page.focus("#search");
  const keys = [];
  for (let typed = 1; typed <= QUERY.length; typed++) {
    keys.push(await page.evaluate(keystroke, QUERY.slice(0, typed)));
    await page.waitForTimeout(BETWEEN_KEYS);
  }
  await page.close();
  return { ...opening, key: median(keys), firstKey: keys[0], slowestKey: Math.max(...keys) };
}

async function main() {
  const browser = await launchChromium();
  /** @type {Record<string, number>[]} */
  const visits = [];
  for (let run = 0; run < RUNS; run++) visits.push(await visit(browser, process.argv[2]));
  await browser.close();
  const medians = Object.keys(visits[0]).map((key) => [key, median(visits.map((figures) => figures[key]))]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
}

main();
