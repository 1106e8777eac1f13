// A reader's usual way through the page, in Firefox.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { launchFirefox } = require("./browsers.js");
const { registryOf, shop, texts } = require("./support.js");

test("the page works in Firefox", async (context) => {
  const browser = await launchFirefox();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1000, height: 500 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  /** @param {string} heading */
  const shows = (heading) => page.locator("h1").getByText(heading, { exact: true }).waitFor();

  await page.goto(registryOf(shop()));
  await shows("Events");
  await page.keyboard.type("/last4");
  await page.keyboard.press("Enter");
  await shows("shop.order.placed");
  assert.match((await texts(page, ".target"))[0], /^last4 string yes/);

  await page.getByLabel("Find a field").fill("cents");
  assert.deepEqual(await texts(page, ".field"), ["total.cents", "lines.price.cents"]);
  await page.getByRole("link", { name: "Changes" }).click();
  await page.getByText("note was removed").waitFor();

  const ledger = page.locator(".card").getByRole("link", { name: "ledger" });
  await ledger.scrollIntoViewIfNeeded();
  const left = await page.evaluate(() => scrollY);
  await ledger.click();
  await shows("ledger");
  await page.evaluate(() => history.back());
  await shows("shop.order.placed");
  assert.ok(left > 0);
  assert.equal(Math.round(await page.evaluate(() => scrollY)), Math.round(left));

  for (const [view, heading] of Object.entries({ services: "Services", migrations: "Migrations" })) {
    await page.locator(`#sections [href='#view=${view}']`).click();
    await shows(heading);
  }

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const before = await background();
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.reload();
  await shows("Migrations");
  assert.notEqual(await background(), before);
  assert.deepEqual(errors, []);
});
