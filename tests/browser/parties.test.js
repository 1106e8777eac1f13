// Who publishes, who reads and which version is current: the page says what the contracts say, and says it once.

const assert = require("node:assert/strict");
const { copyOf, folder, go, pageTest, registryOf, texts } = require("./support.js");

/** @type {(version: string, more: object) => object} */
const docked = (version, more) => ({ name: "ferry.docked", version, payload: { id: "string" }, ...more });
/** @type {(id: string, matter: string) => string} */
const catalogPage = (id, matter) => `---\nid: ${id}\nversion: 1.0.0\n${matter}\n---\n`;

const url = registryOf(
  folder({
    "events.yaml": {
      events: [
        docked("0.9", { status: "retired", payload: { number: "string" } }),
        docked("1.0", { status: "deprecated", consumers: ["ledger"] }),
        docked("2.0", { consumers: ["ledger", "Analytics"], payload: { id: "string", pier: "string" } }),
        docked("3.0", { status: "draft", payload: { id: "string", pier: "string", tide: "string" } }),
        { name: "ferry.left", version: "1.0", consumers: ["analytics"], payload: { id: "string" } },
        { name: "ferry.moored", version: "1.0", consumers: ["ledger"], replaced_by: "ferry.docked", payload: {} },
      ],
      commands: [{ name: "ferry.board", version: "1.0", owner: "gate", consumers: ["gate"], payload: { id: "uuid" } }],
    },
    "eventcatalog.config.js": "",
    "commands/Refuel/index.md": catalogPage("Refuel", "owners: [alice, bob]"),
    "services/depot/index.md": catalogPage("depot", "receives: [{id: Refuel}]"),
    "go.mod": "module ferries\n\nrequire github.com/nats-io/nats.go v1.31.0\n",
    "main.go": `package main

import ("encoding/json"; "github.com/nats-io/nats.go")

type Boarded struct { ID string }

func board(nc *nats.Conn) {
	data, _ := json.Marshal(Boarded{ID: "1"})
	nc.Publish("ferry.boarded", data)
}
`,
  }),
);

pageTest("the owners of a command do not send it", `${url}#Refuel`, async (page) => {
  assert.deepEqual(await texts(page, ".picture .caption.in, .picture .in li"), ["Sent by", "not stated"]);
  await go(page, "view=services");
  assert.doesNotMatch((await texts(page, ".items")).join(), /alice/);
  await go(page, "service=gate");
  assert.deepEqual(await texts(page, ".card h2"), ["Consumes"]);
});

pageTest("an event opens at its current version, which is no draft", `${url}#ferry.docked`, async (page) => {
  assert.equal(await page.locator(".chips [aria-current]").getAttribute("data-key"), "2.0");
  await page.getByRole("link", { name: "Changes" }).click();
  assert.ok((await texts(page, ".changes p")).includes("pier was added"));
});

pageTest(
  "a deprecated version looks ahead to the current one",
  `${url}#event=ferry.docked&version=1.0`,
  async (page) => {
    const compared = () => Promise.all(["from", "to"].map((end) => page.locator(`[data-key=${end}]`).inputValue()));
    await page.getByRole("link", { name: "Changes", exact: true }).click();
    assert.deepEqual(await compared(), ["1.0", "2.0"]);
    await page.getByRole("link", { name: "See what changes in 2.0" }).click();
    assert.deepEqual(await compared(), ["1.0", "2.0"]);
  },
);

pageTest("a service that two majors list reads the newer", `${url}#event=ferry.docked`, async (page) => {
  assert.ok((await texts(page, ".picture .out li")).includes("ledger reads 2.0"));
  assert.deepEqual(await texts(page, "td[data-label='Still read by']"), ["nobody"]);
});

pageTest(
  "a service that the successor lists too has moved on",
  `${url}#event=ferry.moored&tab=services`,
  async (page) => {
    assert.deepEqual(await texts(page, "td[data-label=Role], td[data-label='Still read by']"), [
      "has moved on from 1.0",
      "nobody",
    ]);
  },
);

pageTest("two spellings of a name are one service", `${url}#view=services`, async (page) => {
  assert.equal((await texts(page, ".items .name")).filter((name) => /analytics/i.test(name)).length, 1);
  for (const spelling of ["Analytics", "analytics"]) {
    await go(page, `service=${spelling}`);
    assert.deepEqual(await texts(page, ".card .name"), ["ferry.docked", "ferry.left"]);
  }
});

pageTest("each service says how it is known", `${url}#event=Boarded&tab=services`, async (page) => {
  assert.deepEqual(await texts(page, "td[data-label='How it is known']"), ["found in code at main.go:9"]);
  assert.deepEqual(await texts(page, ".picture .in small"), ["found in code"]);
  await go(page, "event=ferry.left&tab=services");
  assert.deepEqual(await texts(page, "td[data-label='How it is known']"), ["stated in the contract"]);
});

const services = registryOf(copyOf("examples/services"));

pageTest("consumers in code are shown with their fields and their place", `${services}#ParcelWeighed`, async (page) => {
  assert.deepEqual(await texts(page, ".fields .rules"), ["read by billing, tracking", "read by billing"]);
  await go(page, "service=tracking");
  assert.match(
    (await texts(page, "td[data-label='Fields read']"))[0],
    /^parcel_id found in code at tracking\/arrivals\.go:\d+$/,
  );
});
