// Finding a field, linking to one, and telling who reads it.

const assert = require("node:assert/strict");
const { folder, go, pageTest, registryOf, search, texts } = require("./support.js");

const text = { type: "string" };
/** @type {(properties: object) => object} */
const object = (properties) => ({ type: "object", properties });
/** @type {(levels: number) => object} */
const nested = (levels) => object({ [`level${levels}`]: levels > 1 ? nested(levels - 1) : text });
/** @type {(service: string, fields?: string[]) => string} */
const consumer = (service, fields) =>
  `[[consumes]]\nservice = "${service}"\nevent = "order.placed"\n${fields ? `fields = ${JSON.stringify(fields)}` : ""}\n`;

const address = { $ref: "#/components/schemas/Address" };
const placed = {
  name: "order.placed",
  description:
    "See [the guide](https://example.com/guide?a=(1)), [rules](../rules.md) and [this](javascript:alert(1)).",
  headers: object({ tenant: text, legacy: { ...text, deprecated: true, "x-sunset": "2030-03-01" } }),
  payload: object({
    billing: address,
    shipping: address,
    total: object({ cents: { type: "integer", description: "As in [ISO 4217](https://example.com/iso)." } }),
    shares: { type: "object", additionalProperties: object({ part: text, note: text }) },
    legacy: text,
  }),
};

const url = registryOf(
  folder({
    "asyncapi.json": {
      asyncapi: "3.0.0",
      info: { title: "shop", version: "1.0.0" },
      channels: { orders: { address: "orders", messages: { placed } } },
      operations: { place: { action: "send", channel: { $ref: "#/channels/orders" } } },
      components: { schemas: { Address: object({ zip: text, city: text }) } },
    },
    "paid.json": { "x-event-name": "order.paid", ...object({ totalCents: text }) },
    "deep.json": { "x-event-name": "deep", ...nested(24) },
    "evcompat.toml": [
      consumer("archive"),
      consumer("courier", ["shipping"]),
      consumer("router", ["headers.tenant"]),
      consumer("tax", ["billing.zip", "shares.EUR.part"]),
    ].join(""),
  }),
);
const order = `${url}#event=order.placed`;

pageTest("Find a field lists each use of a shared type, and takes a path", order, async (page) => {
  for (const [typed, found] of Object.entries({
    zip: ["billing.zip", "shipping.zip"],
    "shipping.zip": ["shipping.zip"],
    "Shipping.z": ["shipping.zip"],
    "shares.EUR.part": ["shares.part"],
    "total.zip": [],
  })) {
    await page.getByLabel("Find a field").fill(typed);
    assert.deepEqual(await texts(page, ".field"), found, typed);
  }
});

pageTest("a search for a path finds it, and the field that is spelled like it", url, async (page) => {
  await search(page, "total.cents");
  assert.deepEqual((await texts(page, ".items .name")).sort(), ["order.paid", "order.placed"]);
});

pageTest("a field is read by those who read it, its parent or all fields", order, async (page) => {
  for (const [field, readers] of Object.entries({
    "billing.zip": "archive, tax",
    "billing.city": "archive",
    billing: "archive, tax",
    "shipping.city": "archive, courier",
    "shares.part": "archive, tax",
    "shares.note": "archive",
    "headers.tenant": "archive, router",
    "headers.legacy": "archive",
  })) {
    await go(page, `event=order.placed&field=${field}`);
    assert.deepEqual(await texts(page, ".target .rules"), [`read by ${readers}`], field);
  }
});

pageTest("the link of a deprecated header opens the headers", `${url}#view=migrations`, async (page) => {
  await page.getByRole("link", { name: "headers.legacy" }).click();
  assert.deepEqual(await texts(page, ".tabs [aria-current]"), ["Headers"]);
  assert.match((await texts(page, ".target"))[0], /^legacy .* Deprecated/);
});

pageTest("an address that names what is gone gets a notice", order, async (page) => {
  for (const [rest, notices] of Object.entries({
    "field=total.euros": ["1.0.0 has no field “total.euros”."],
    "tab=headers&field=total": ["1.0.0 has no field “total”."],
    "version=0.9": ["There is no contract for version 0.9 now. This is 1.0.0."],
    "tab=changes&from=0.9&to=1.0.0": [
      "There is no contract for version 0.9 now. This is 1.0.0.",
      "1.0.0 has no tab “changes”.",
    ],
    "repository=outlet": ["outlet has no event of this name now. This one is elsewhere."],
    "version=1.0.0&copy=1": ["That copy is gone. This is the one in asyncapi.json."],
    "version=1.0.0&field=total.cents": [],
  })) {
    await go(page, `event=order.placed&${rest}`);
    assert.deepEqual(await texts(page, ".notice"), notices, rest);
  }
});

pageTest("a Markdown link shows its words, and leads only to a web address that it shows", order, async (page) => {
  assert.deepEqual(await texts(page, ".lead"), ["See the guide (https://example.com/guide?a=(1)), rules and this."]);
  const links = await page.locator(".prose a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  assert.deepEqual(links, ["https://example.com/guide?a=(1)", "https://example.com/iso"]);
  await go(page, "view=events");
  assert.doesNotMatch((await texts(page, ".items")).join(), /\]\(/);
});

for (const width of [360, 1280]) {
  /** @param {import("playwright-core").Page} page */
  const body = async (page) => {
    await page.getByRole("button", { name: "Open all" }).click();
    const starts = await page.locator(".field").evaluateAll((names) =>
      names.map((name) => {
        const words = document.createRange();
        words.selectNodeContents(name);
        return words.getBoundingClientRect().left;
      }),
    );
    assert.equal(starts.length, 24);
    // The last has no arrow before it.
    assert.ok(
      starts.slice(1, -1).every((start, above) => start >= starts[above] + 4),
      String(starts),
    );
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  };
  pageTest(`each of 24 levels is indented further, in ${width} pixels`, `${url}#deep`, body, {
    viewport: { width, height: 800 },
  });
}
