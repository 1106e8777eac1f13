// Whatever a contract says stays text, and can be seen.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { crawl, folder, pageTest, registryOf, search, texts } = require("./support.js");

const HOSTILE = "</script><!--<img src=x onerror=alert(1)>`<b>`\"'&a=b#%20\u202e\u001b[31m\u0000\u2028\u200f{{x}}";
const LONG = "w".repeat(500);
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}]/u;

/** @type {(name: string, version: string, type: string) => object} */
const schema = (name, version, type) => ({
  "x-event-name": name,
  "x-version": version,
  "x-owner": name,
  "x-topic": name,
  "x-consumers": [`reader ${name}`, "constructor"],
  "x-sunset": "2030-02-01",
  description: name,
  type: "object",
  examples: [{ [name]: name }],
  properties: { [name]: { type, description: name, pattern: LONG }, choice: { enum: [name, "javascript:alert(1)"] } },
});

const url = registryOf(
  folder({
    "a.json": schema(HOSTILE, "1.0", "string"),
    "b.json": schema(HOSTILE, "2.0", "integer"),
    "c.json": schema("__proto__", "1.0", "string"),
    "d.json": schema(LONG, "1.0", "string"),
    "<img src=x>\u202e.avsc": '{"type": "record", "name": "Broken" "fields": []}',
  }),
);

pageTest(
  "no view has markup or an unseen character from a contract, or is too wide for a phone",
  url,
  async (page) => {
    const views = await crawl(page);
    assert.ok(views.some(({ hash }) => hash.includes("tab=changes")));
    assert.ok(views.some(({ heading }) => heading === "Not read"));
    for (const { hash, heading, text, tags, overflow } of views) {
      assert.doesNotMatch(heading, /^No such/, hash);
      assert.doesNotMatch(text, UNSEEN, hash);
      assert.ok(!tags.includes("img") && !tags.includes("script") && overflow <= 0, hash);
    }
    const file = readFileSync(new URL(url), "utf8");
    assert.doesNotMatch(file, UNSEEN);
    assert.ok(!file.includes("<img") && !file.includes("<!--"));
  },
  { viewport: { width: 360, height: 800 } },
);

pageTest("such a name is found, and shown with its unseen characters spelled out", url, async (page) => {
  await search(page, "<img src=x");
  await page.locator(".items .name").click();
  const [heading] = await texts(page, "h1");
  assert.ok(heading.startsWith("</script><!--<img src=x onerror=alert(1)>"), heading);
  assert.ok(heading.includes("\\u{202e}\\u{1b}[31m\\u{0}\\u{2028}\\u{200f}"), heading);
});
