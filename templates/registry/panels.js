// The smaller panels of an event's view: its examples, its versions, its services and its facts.

import { differenceBetween, levelBadges } from "./changes.js";
import { distinctVersions, registry, versionRead } from "./data.js";
import { h, lines } from "./dom.js";
import { eventRoute, link, versionRoute } from "./route.js";
import { badge, paged, prose, serviceLink, table } from "./widgets.js";

/** @import { Message, Party, Version } from "./data.js" */

/**
 * Indents JSON without parsing it, which would round its long numbers.
 * @param {string} json
 */
function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\]]|, /g, (token) => {
    if (token === "{" || token === "[") {
      depth += 1;
      return token + newLine();
    }
    if (token === "}" || token === "]") {
      depth -= 1;
      return newLine() + token;
    }
    return token === ", " ? `,${newLine()}` : token;
  });
}

/** @param {Version} version */
export function examplesPanel({ examples }) {
  /** @param {string} json */
  const example = (json) => h("pre", {}, lines(indented(json)));
  return paged(examples, { size: 20 }, (page) => h("div", {}, page.map(example)));
}

/**
 * The versions that have a contract, and then those that only git remembers.
 * @param {Message} event
 */
export function versionLabels(event) {
  const remembered = event.history.map((arrival) => arrival.version).reverse();
  return [...new Set([...distinctVersions(event).map(({ label }) => label), ...remembered])];
}

/** @param {Message} event */
export function versionsPanel(event) {
  const versions = distinctVersions(event);
  const arrivals = new Map(event.history.map((arrival) => [arrival.version, arrival]));
  const labels = versionLabels(event);
  /** @param {string} label */
  const cells = (label) => {
    const place = versions.findIndex((version) => version.label === label);
    const [version, older] = place < 0 ? [] : versions.slice(place, place + 2);
    const changes = older && differenceBetween(event, older, version)?.changes;
    const comparison = { ...eventRoute(event), tab: "changes", from: older?.label, to: label };
    const arrival = arrivals.get(label);
    return [
      version ? link(eventRoute(event, version), { class: "name" }, label) : label,
      version ? [badge(version.status, version.status), version.sunset && ` until ${version.sunset}`] : badge("gone"),
      arrival && [h("time", {}, arrival.date), " ", h("code", {}, arrival.commit)],
      changes && link(comparison, { class: "line" }, `from ${older.label}`, levelBadges(changes)),
    ];
  };
  return paged(labels, { size: 100 }, (page) => table(["Version", "Status", "First seen", "Changes"], page.map(cells)));
}

/** @param {Party} reader */
export function fieldsRead({ fields }) {
  if (fields === undefined) return h("p", {}, "not declared");
  return h(
    "p",
    {},
    fields === "all" ? "all fields" : fields.length > 0 ? h("code", {}, fields.join(", ")) : "no field",
  );
}

/** @param {Message} event */
export function servicesPanel(event) {
  /** @type {(entry: {party: Party, verb: string}) => import("./dom.js").Child[]} */
  const cells = ({ party, verb }) => {
    const [label, ...others] = party.versions;
    const version = others.length > 0 ? versionRead(party) : link(versionRoute(event, label), {}, label);
    return [serviceLink(party.service), [`${verb} `, version], verb === "reads" && fieldsRead(party), party.evidence];
  };
  const roles = { publishes: event.publishers, reads: event.readers, "has moved on from": event.movedOn ?? [] };
  const entries = Object.entries(roles).flatMap(([verb, parties]) => parties.map((party) => ({ party, verb })));
  const headings = ["Service", "Role", "Fields read", "How it is known"];
  return paged(entries, { size: 100 }, (page) => table(headings, page.map(cells)));
}

/**
 * @param {Message} event
 * @param {Version} version
 */
export function factList(event, version) {
  const peer = registry.peers.find(([name]) => name === event.repository);
  const copies = event.versions.filter((other) => other.label === version.label && other !== version);
  /** @type {(label: string, texts: string[]) => {label: string, text: string}[]} */
  const inCode = (label, texts) => texts.map((text) => ({ label, text: `\`${text}\`` }));
  /** @type {{label: string, text: string, copy?: Version}[]} */
  const facts = [
    ...(version.owner ? [{ label: "Owner", text: version.owner }] : []),
    ...inCode("Topic", version.topics),
    ...version.facts,
    ...inCode("Also called", version.aliases.length > 0 ? [version.aliases.join("`, `")] : []),
    ...(peer ? [{ label: "Repository", text: peer[1] ? `${peer[0]} at \`${peer[1].slice(0, 7)}\`` : peer[0] }] : []),
    ...inCode("Contract", [`${version.path}:${version.line}`]),
    ...copies.map((copy) => ({ label: "Also described in", text: copy.path, copy })),
  ];
  /** @param {(typeof facts)[number]} fact */
  const entry = ({ label, text, copy }) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, copy ? link(eventRoute(event, copy), {}, text) : prose(text)));
  return paged(facts, { size: 20, key: "facts" }, (page) => h("dl", {}, page.map(entry)));
}
