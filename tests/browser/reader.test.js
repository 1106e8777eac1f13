// What belongs to the reader: their date, their theme, and their place on the page.

const assert = require("node:assert/strict");
const { folder, pageTest, registryOf, search, texts } = require("./support.js");

const events = Array.from({ length: 30 }, (_, n) => ({
  name: `ferry.e${n}`,
  version: "1.0",
  consumers: [],
  ...(n === 0 && { status: "deprecated", sunset: "2030-01-15" }),
  payload: Object.fromEntries(Array.from({ length: n === 0 ? 60 : 1 }, (_, field) => [`f${field}`, "string"])),
}));
const url = registryOf(folder({ "events.yaml": { events } }));

for (const [timezoneId, now, shown] of [
  ["America/Los_Angeles", "2030-01-14T20:00:00-08:00", "2030-01-15 in 1 day"],
  ["America/Los_Angeles", "2030-01-15T20:00:00-08:00", "2030-01-15 today may be removed"],
  // The check goes by UTC, where it is still the day before.
  ["Asia/Tokyo", "2030-01-15T06:00:00+09:00", "2030-01-15 today"],
]) {
  /** @param {import("playwright-core").Page} page */
  const body = async (page) => {
    await page.clock.setFixedTime(now);
    await page.reload();
    assert.deepEqual(await texts(page, "td[data-label=Sunset]"), [shown]);
  };
  pageTest(`a sunset is counted from the reader's date at ${now}`, `${url}#view=migrations`, body, { timezoneId });
}

pageTest("the chosen theme outlasts a reload", url, async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: "light and dark" }).click();
  const dark = await background();
  await page.reload();
  assert.notEqual(dark, light);
  assert.equal(await background(), dark);
});

pageTest("the page works where it may store nothing", url, async (page) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const storage of ["localStorage", "sessionStorage"]) Object.defineProperty(window, storage, { get });
  });
  await page.reload();
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  assert.deepEqual(await texts(page, "h1"), ["Events"]);
});

pageTest("Back returns to the place in a list, from a shorter view and from a search", url, async (page) => {
  const position = () => page.evaluate(() => scrollY);
  await page.locator(".items .name").last().scrollIntoViewIfNeeded();
  const left = await position();
  assert.ok(left > 400);
  await page.locator(".items .name").last().click();
  assert.equal(await position(), 0);
  await page.goBack();
  assert.equal(await position(), left);
  await page.keyboard.press("/");
  await search(page, "e29");
  await page.goBack();
  assert.equal(await position(), left);
});

pageTest("a reload keeps the place in an event", `${url}#ferry.e0`, async (page) => {
  await page.evaluate(() => scrollTo(0, 900));
  await page.reload();
  assert.equal(await page.evaluate(() => scrollY), 900);
});
