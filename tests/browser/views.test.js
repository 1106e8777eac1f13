// The page as its readers use it, on testdata/registry.

const assert = require("node:assert/strict");
const { crawl, go, pageTest, registryOf, search, shop, texts } = require("./support.js");

const url = registryOf(shop());
const order = `${url}#event=shop.order.placed`;

pageTest("fields say whether they are required, inside lists and variants too", order, async (page) => {
  assert.deepEqual(await texts(page, ".fields tbody tr"), [
    "orderId string (uuid) yes The same in every event of the order.",
    "total Money yes With tax and shipping.",
    "cents integer yes at least 0",
    "currency string yes An ISO 4217 code.",
    "channel string no Where the buyer placed it. one of app phone web",
    "lines list of Line yes at least 1 item",
    "sku string yes",
    "price Money no",
    "cents integer yes at least 0",
    "currency string yes An ISO 4217 code.",
    "parts list of Line recursive no What a bundle is made of.",
    "payment object yes fits exactly one of its variants",
    "where method is card object",
    "method string yes always card",
    "last4 string yes matches ^[0-9]{4}$",
    "where method is invoice object",
    "method string yes always invoice",
    "dueDays integer no at most 90 · default 30",
    "giftNote string or null sometimes at most 200 characters",
    "isGift boolean no",
    "if isGift is true object",
    "giftNote string or null yes at most 200 characters",
  ]);
  await go(page, "event=mail.receipt.sent");
  assert.match((await texts(page, ".legend"))[0], /^assumed The contract does not say/);
  assert.deepEqual(await texts(page, ".warning"), ["Deprecated, goes on 2030-03-01, replaced by address"]);
});

pageTest("a type that holds itself opens as often as it is asked to, by keyboard", order, async (page) => {
  const parts = page.getByRole("button", { name: "parts" });
  for (let times = 1; times <= 3; times++) {
    await parts.last().press("Enter");
    assert.equal(await parts.count(), times + 1);
    assert.equal(await page.locator(":focus").getAttribute("aria-expanded"), "true");
  }
  await page.getByRole("button", { name: "Close all" }).click();
  assert.equal(await page.locator(".fields tbody tr").count(), 8);
});

pageTest("Open all opens the values that have a meaning", `${url}#shipping.parcel.sent`, async (page) => {
  await page.getByRole("button", { name: "Open all" }).click();
  assert.ok((await texts(page, ".fields tbody tr")).includes("SPEED_EXPRESS 1 By noon of the next day."));
});

pageTest("headers, examples, commands and successors are shown", `${url}#payments.card.charge`, async (page) => {
  await page.getByRole("link", { name: "Headers" }).click();
  assert.deepEqual(await texts(page, ".fields tbody tr"), ["traceId string yes Ties the command to its request."]);
  await go(page, "event=shop.order.placed&tab=examples");
  assert.match(await page.locator("pre").innerText(), /^{\n {2}"lines": \[\n {4}{\n {6}"sku": "A-1, {blue}"\n/);
  await go(page, "event=mail.receipt.send");
  assert.deepEqual(await texts(page, ".eyebrow"), ["Command"]);
  await page.locator(".notice").getByRole("link").click();
  assert.deepEqual(await texts(page, "h1"), ["shipping.parcel.sent"]);
});

pageTest("any two versions are compared, with levels", `${order}&tab=changes`, async (page) => {
  const majors = () => texts(page, ".changes li:has(.major) p");
  assert.ok((await majors()).includes("note was removed"));
  await page.getByLabel("From").selectOption("1.0");
  assert.deepEqual(await majors(), [
    "coupon was removed",
    "lines was added, and is required",
    "payment was added, and is required",
    "total changed type from number to object",
  ]);
  await page.locator("[data-key=to]").selectOption("1.1");
  await page.reload();
  assert.deepEqual(await texts(page, ".changes li"), ["minor note was added"]);
});

pageTest("search puts names before fields, and fields before descriptions", url, async (page) => {
  /** @param {string} query */
  const found = async (query) => {
    await search(page, query);
    return texts(page, ".items .name");
  };
  assert.deepEqual(await found("parcel"), ["shipping.parcel.sent", "mail.receipt.sent"]);
  const withOrderId = ["mail.receipt.send", "shop.order.placed", "payments.card.charge", "shipping.parcel.sent"];
  assert.deepEqual(await found("order_id"), withOrderId);
  assert.deepEqual(await texts(page, "mark"), ["orderId", "orderId", "orderId", "order_id"]);
  assert.equal((await found("order"))[0], "shop.order.placed");
  assert.deepEqual(await found("shipping.parcel.sent.v1"), ["shipping.parcel.sent"]);
  assert.deepEqual(await found("ParcelDispatch"), ["shipping.parcel.sent"]);
  assert.deepEqual(await found("total.cents"), ["shop.order.placed"]);
  assert.deepEqual(await found("express"), ["shipping.parcel.sent"]);
  for (const label of ["required", "Payload", "active"]) assert.deepEqual(await found(label), []);
});

pageTest("search follows a path through variants, and finds a type and a header", url, async (page) => {
  for (const [query, shown] of [
    ["payment.last4", /payment\.last4/],
    ["lines.price.cents", /lines\.price\.cents/],
    ["headers.traceId", /traceId/],
    ["Money", /total Money/],
  ]) {
    await search(page, String(query));
    assert.match((await texts(page, ".items p")).join(" "), new RegExp(shown));
  }
});

pageTest("a query that is typed key by key finds what it finds at once", url, async (page) => {
  for (const query of ["order id", "total.cents", "noon of", "buyer pl", "shipping.parcel.sent.v1", "parcel ex"]) {
    await page.goto(`${url}#${new URLSearchParams({ q: query })}`);
    await page.reload();
    const atOnce = await texts(page, ".items li");
    assert.notDeepEqual(atOnce, []);
    await go(page, "view=events");
    await page.reload();
    for (let typed = 1; typed <= query.length; typed++) await search(page, query.slice(0, typed));
    assert.deepEqual(await texts(page, ".items li"), atOnce);
  }
});

pageTest("Enter right after the last letter opens the result for all that was typed", url, async (page) => {
  await page.locator("#search").evaluate((box) => {
    Object.assign(box, { value: "express" }).dispatchEvent(new Event("input"));
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  await page.waitForURL(/event=shipping\.parcel\.sent/);
  assert.deepEqual(await texts(page, "h1"), ["shipping.parcel.sent"]);
});

pageTest("a link that is followed right after a key is not undone by the search", url, async (page) => {
  await page.locator("#search").evaluate((box) => {
    Object.assign(box, { value: "express" }).dispatchEvent(new Event("input"));
    document.querySelector(".items .name")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
  await page.clock.runFor(1000);
  assert.deepEqual(await texts(page, "h1"), ["shipping.parcel.sent"]);
  await page.goBack();
  assert.equal(page.url(), `${url}#q=express`);
});

pageTest("an address that changes right after a key is not undone by the search", url, async (page) => {
  await page.locator("#search").evaluate((box) => {
    Object.assign(box, { value: "express" }).dispatchEvent(new Event("input"));
    location.hash = "service=mailer";
  });
  await page.clock.runFor(1000);
  assert.equal(page.url(), `${url}#service=mailer`);
});

pageTest("a slow click right after a key opens its result", `${url}#q=expres`, async (page) => {
  await page.locator(".items .name").first().hover();
  await page.clock.pauseAt("2030-01-16");
  await page.locator("#search").fill("express");
  await page.mouse.down();
  await page.clock.runFor(1000);
  await page.mouse.up();
  await page.clock.runFor(1000);
  assert.deepEqual(await texts(page, "h1"), ["shipping.parcel.sent"]);
});

pageTest("a search, its result and the way back all have their URL", url, async (page) => {
  await page.keyboard.type("/last4");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.match((await texts(page, ".target"))[0], /^last4 /);
  await page.reload();
  assert.match((await texts(page, ".target"))[0], /^last4 /);
  await page.goBack();
  assert.equal(page.url(), `${url}#q=last4`);
  assert.equal(await page.locator("#search").inputValue(), "last4");
  await page.goBack();
  assert.deepEqual(await texts(page, "h1"), ["Events"]);
  await page.goForward();
  assert.deepEqual(await texts(page, "h1"), ["1 event for “last4”"]);
});

pageTest("a service's page keeps apart what it publishes and consumes", `${url}#service=mailer`, async (page) => {
  /** @param {string} title */
  const under = (title) => texts(page, `.card:has(h2:text-is("${title}")) .name`);
  assert.deepEqual(await under("Publishes"), ["mail.receipt.sent"]);
  assert.deepEqual(await under("Consumes"), ["shipping.parcel.sent", "shop.order.placed"]);
  await go(page, "service=ledger");
  assert.deepEqual(await under("Has to migrate"), ["shop.order.placed 1.1"]);
  assert.deepEqual(await texts(page, "td[data-label=Sunset]"), ["2030-04-15 in 90 days"]);
});

pageTest("the picture has each service once", order, async (page) => {
  assert.deepEqual(await texts(page, ".picture .in li"), ["checkout its owner, also reads 2.0"]);
  assert.deepEqual(await texts(page, ".picture .out li b"), ["ledger", "mailer", "warehouse"]);
});

for (const width of [320, 760, 1280]) {
  /** @param {import("playwright-core").Page} page */
  const body = async (page) => {
    const views = await crawl(page);
    assert.ok(views.length > 40);
    const faulty = views.filter(({ heading, overflow }) => /^$|^No such/.test(heading) || overflow > 0);
    assert.deepEqual(faulty, []);
  };
  pageTest(`every link leads to a view that fits in ${width} pixels`, url, body, { viewport: { width, height: 800 } });
}

pageTest("the page follows the system's theme, and can be switched", url, async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByRole("button", { name: "light and dark" }).press("Space");
  assert.equal(await background(), light);
});

pageTest("an address that is wrong says so", url, async (page) => {
  for (const [hash, heading] of [
    ["event=gone", "No such event"],
    ["%E0%A4", "No such event"],
    ["service=__proto__", "No such service"],
    ["view=events&page=-3&only=constructor", "Events"],
    ["event=shop.order.placed&version=9&tab=none&field=no.such", "shop.order.placed"],
  ]) {
    await go(page, hash);
    assert.deepEqual(await texts(page, "h1"), [heading]);
  }
});
