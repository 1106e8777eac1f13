// One page for several repositories.

const assert = require("node:assert/strict");
const { crawl, folder, go, pageTest, registryOf, shop, texts } = require("./support.js");

const order = { name: "shop.order.placed", version: "1.0", owner: "outlet", payload: { till: "string" } };
const outlet = folder({ "events.yaml": { events: [order] } });
const audit = folder({
  "evcompat.toml": `
    service = "audit"
    [[consumes]]
    event = "mail.receipt.sent"
    version = "v1"
    fields = ["Fax"]
    [[peer]]
    name = "shop"
    path = ${JSON.stringify(shop())}
    [[peer]]
    name = "outlet"
    path = ${JSON.stringify(outlet)}
  `,
});
const url = registryOf(audit, "--all");

pageTest("events of one name in two repositories stay apart", `${url}#shop.order.placed`, async (page) => {
  assert.deepEqual(await texts(page, ".items .origin"), ["shop", "outlet"]);
  await page.locator(".items .name").last().click();
  assert.deepEqual(await texts(page, ".field"), ["till"]);
  await go(page, "view=events&in=outlet");
  assert.deepEqual(await texts(page, ".items .name"), ["shop.order.placed"]);
  const dead = (await crawl(page)).filter(({ heading }) => heading.startsWith("No such"));
  assert.deepEqual(dead, []);
});

pageTest("a service's page has the fields that it reads, and its migrations", `${url}#service=audit`, async (page) => {
  assert.deepEqual(await texts(page, "td[data-label='Fields read']"), ["Fax declared in evcompat.toml:4"]);
  await page.getByRole("link", { name: "mail.receipt.sent 1.0 · fax" }).click();
  assert.match((await texts(page, ".target"))[0], /^fax .* read by audit$/);
});

pageTest("the picture names a repository only if no publisher has its name", `${url}#service=audit`, async (page) => {
  assert.deepEqual(await texts(page, ".picture .in small"), ["from mailer, in shop"]);
  await go(page, "service=outlet");
  assert.deepEqual(await texts(page, ".picture .out li"), ["shop.order.placed"]);
});

pageTest("a migration counts its days from the reader's date", `${url}#service=audit`, async (page) => {
  assert.match((await texts(page, "td[data-label=Sunset]"))[0], /^2030-03-01 in 45 days/);
  await page.clock.setFixedTime("2030-03-03");
  await page.reload();
  assert.match((await texts(page, "td[data-label=Sunset]"))[0], /^2030-03-01 2 days ago/);
});
