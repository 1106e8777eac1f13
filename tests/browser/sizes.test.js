// No view grows with the registry, and nothing is out of reach for that.

const assert = require("node:assert/strict");
const { folder, go, pageTest, registryOf, texts } = require("./support.js");

const MOST_ELEMENTS = 5000;

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const many = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A field whose row has as many elements as a row can. */
const busyField = { enum: many(12, (n) => `v${n}`), description: "`a` ".repeat(20), pattern: "a", deprecated: true };

const url = registryOf(
  folder({
    "events.yaml": {
      events: [
        ...many(5000, (n) => ({
          name: `bulk.e${n}`,
          version: "1.0",
          owner: "hub",
          consumers: ["sink"],
          payload: { id: "string" },
        })),
        {
          name: "popular",
          version: "1.0",
          owner: "hub",
          consumers: many(3000, (n) => `s${n}`),
          payload: { id: "string" },
        },
        ...many(120, (n) => ({
          name: "old",
          version: `1.${n}`,
          payload: Object.fromEntries(many(n + 1, (field) => [`f${field}`, "string"])),
        })),
      ],
    },
    "wide.json": {
      "x-event-name": "wide",
      type: "object",
      properties: Object.fromEntries(many(10_000, (n) => [`field${n}`, busyField])),
    },
    "deep.proto": `syntax = "proto3";\n${many(2000, (n) => `message M${n} { M${n + 1} a = 1; M${n + 1} b = 2; }`).join("\n")}
      message M2000 { string bottom = 1; }`,
  }),
);

pageTest(`every view has under ${MOST_ELEMENTS} elements`, url, async (page) => {
  for (const hash of [
    "view=events",
    "view=services",
    "view=migrations",
    "q=e",
    "service=hub",
    "service=sink",
    "event=popular",
    "event=popular&tab=services",
    "event=wide",
    "event=wide&find=field",
    "event=old&tab=versions",
    "event=old&tab=changes&from=1.0&to=1.119",
    "event=M0",
  ]) {
    await go(page, hash);
    assert.doesNotMatch((await texts(page, "h1"))[0], /^No such/, hash);
    assert.ok((await page.locator("*").count()) < MOST_ELEMENTS, hash);
  }
  await page.getByRole("button", { name: "Open all" }).click();
  assert.ok((await page.locator("*").count()) < MOST_ELEMENTS);
});

pageTest("the last of 10,000 fields is reached by page, by name and by search", `${url}#event=wide`, async (page) => {
  await page.locator(".fields").getByRole("link", { name: "Last" }).click();
  assert.equal((await texts(page, ".field")).at(-1), "field9999");
  await page.getByLabel("Find a field").fill("FIELD_9998");
  assert.deepEqual(await texts(page, ".field"), ["field9998"]);
  await page.locator("#search").fill("field7777");
  await page.keyboard.press("Enter");
  assert.deepEqual(await texts(page, ".target .field"), ["field7777"]);
});

for (const height of [400, 1000]) {
  /** @param {import("playwright-core").Page} page */
  const body = async (page) => {
    const atOnce = await page.locator("#search").evaluate((box) => {
      Object.assign(box, { value: "bulk" }).dispatchEvent(new Event("input"));
      const names = Array.from(document.querySelectorAll(".items .name"), (name) => name.textContent);
      return { names, bottom: document.querySelector(".items")?.getBoundingClientRect().bottom ?? 0 };
    });
    assert.ok(atOnce.bottom >= height);
    await page.waitForURL(/#q=bulk$/);
    const whole = await texts(page, ".items .name");
    assert.deepEqual(atOnce.names, whole.slice(0, atOnce.names.length));
    assert.deepEqual(await texts(page, ".pager small"), ["1–20 of 5,000"]);
  };
  const viewport = { width: 1280, height };
  pageTest(`a key fills a window ${height} pixels high, and the other results follow`, url, body, { viewport });
}

pageTest("a field 2,000 types down is found", `${url}#q=bottom`, async (page) => {
  await page.locator(".items .name").click();
  assert.deepEqual(await texts(page, ".target .field"), ["bottom"]);
});

pageTest("the picture leads to the neighbours that it leaves out", `${url}#event=popular`, async (page) => {
  await page.getByRole("link", { name: "and 2,995 more" }).click();
  assert.deepEqual(await texts(page, ".pager small"), ["1–100 of 3,001"]);
});

pageTest("versions too far back to be compared directly are shown step by step", url, async (page) => {
  await go(page, "event=old&tab=changes&from=1.1&to=1.3");
  assert.deepEqual(await texts(page, ".changes li"), ["minor f3 was added in 1.3", "minor f2 was added in 1.2"]);
  await go(page, "event=old&tab=changes&from=1.20&to=1.119");
  assert.deepEqual(await texts(page, ".notice, .panel-head .badge"), ["99 minor"]);
});
