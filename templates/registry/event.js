// The view of one event, at one of its versions.

import { changesPanel } from "./changes.js";
import { currentOf, distinctVersions, readDetails, readersOf, registry } from "./data.js";
import { h } from "./dom.js";
import { fieldsPanel } from "./fields.js";
import { countdown, migrationTable, successorLink } from "./migrations.js";
import { examplesPanel, factList, servicesPanel, versionLabels, versionsPanel } from "./panels.js";
import { eventPicture } from "./picture.js";
import { eventRoute, link } from "./route.js";
import { card, empty, eventList, grouped, missing, nameHeading, originBadges, prose } from "./widgets.js";

/** @import { Message, Version } from "./data.js" */
/** @import { Route, View } from "./route.js" */
/** @typedef {{title: string, total?: number, draw: () => import("./dom.js").Child}} Tab */

const MOST_VERSION_CHIPS = 6;
const MOST_SUCCESSORS = 20;

/**
 * @param {Message} event
 * @param {Version} version
 * @returns {Tab[]}
 */
function tabsOf(event, version) {
  const readers = readersOf(event, version);
  const parts = version.parts.map((part) => ({
    title: part.title,
    draw: () => fieldsPanel(part, part.title === "Payload" ? readers : []),
  }));
  const versions = distinctVersions(event).length;
  const parties = new Set([...event.publishers, ...event.readers].map((party) => party.service)).size;
  const tabs = [
    parts[0]?.title !== "Payload" && { title: "Payload", draw: () => empty("The contract describes no payload.") },
    ...parts,
    version.examples.length > 0 && {
      title: "Examples",
      total: version.examples.length,
      draw: () => examplesPanel(version),
    },
    versions > 1 && { title: "Changes", draw: () => changesPanel(event, version) },
    { title: "Versions", total: versionLabels(event).length, draw: () => versionsPanel(event) },
    parties > 0 && { title: "Services", total: parties, draw: () => servicesPanel(event) },
  ];
  return tabs.filter((tab) => tab !== false);
}

/**
 * @param {Tab[]} tabs
 * @param {Route} route
 */
function tabbed(tabs, { event, repository, document, version, copy, tab }) {
  const open = tabs.find(({ title }) => title.toLowerCase() === tab) ?? tabs[0];
  const links = tabs.map((own) => {
    const route = { event, repository, document, version, copy, tab: own.title.toLowerCase() };
    const attributes = { "aria-current": own === open && "page", "data-key": own.title };
    return link(route, attributes, own.title, own.total !== undefined && h("small", {}, grouped(own.total)));
  });
  return h(
    "section",
    { class: "card" },
    h("nav", { class: "tabs", "aria-label": "Parts of the event" }, links),
    open.draw(),
  );
}

/**
 * @param {Message} event
 * @param {Version} shown
 * @param {Route} route
 */
function versionChips(event, shown, { tab }) {
  const versions = distinctVersions(event);
  const chips = versions
    .filter((version, place) => place < MOST_VERSION_CHIPS || version.label === shown.label)
    .map((version) => {
      const { label, status } = version;
      const attributes = {
        class: `chip ${status}`,
        "aria-current": label === shown.label && "true",
        "data-key": label,
      };
      return link({ ...eventRoute(event, version), tab }, attributes, label, h("small", {}, status));
    });
  const more = versions.length - chips.length;
  const all = more > 0 && link({ ...eventRoute(event), tab: "versions" }, {}, `and ${grouped(more)} more`);
  return h("nav", { class: "chips", "aria-label": "Versions" }, chips, all);
}

/**
 * @param {Message} event
 * @param {Version} version
 */
function farewell(event, version) {
  const { label, status, sunset, next, successors = [] } = version;
  const isLeaving = status === "deprecated" || status === "retired";
  if (!isLeaving && !sunset && successors.length === 0) return undefined;
  const links = successors.slice(0, MOST_SUCCESSORS).map((name) => successorLink(name, event));
  const comparison = { ...eventRoute(event, version), tab: "changes", from: label, to: next };
  return h(
    "p",
    { class: "notice line" },
    h("b", {}, `${label} is ${status}.`),
    sunset && [h("span", {}, `Its sunset is ${sunset}`), countdown(sunset)],
    links.length > 0 && [h("span", {}, "Replaced by"), ...links],
    next && link(comparison, {}, `See what changes in ${next}`),
  );
}

/**
 * @param {string} name
 * @param {Message[]} namesakes
 * @returns {View}
 */
function choiceAmong(name, namesakes) {
  const lead = h("p", { class: "lead" }, "Several events have this name.");
  return { title: name, section: "events", content: [nameHeading(name), lead, eventList(namesakes)] };
}

/**
 * An address that leaves the repository or the document out still leads on, since these come and go.
 * @param {string} name
 * @param {Route} route
 * @returns {View}
 */
export function eventView(name, route) {
  readDetails();
  const namesakes = registry.events.filter((event) => event.name === name);
  const exact = namesakes.find(
    ({ repository, document }) => repository === route.repository && document === route.document,
  );
  if (!exact && namesakes.length > 1) return choiceAmong(name, namesakes);
  const event = exact ?? namesakes[0];
  if (!event) return missing("event", name);
  const asked = event.versions.find(({ label, copy }) => label === route.version && copy === Number(route.copy ?? 0));
  const version = asked ?? currentOf(event);
  const migrations = registry.migrations.filter((migration) => registry.events[migration.event] === event);
  const content = [
    h("p", { class: `eyebrow ${event.kind}` }, event.kind, originBadges({ ...event, kind: "event" })),
    nameHeading(name),
    version.description !== "" && h("p", { class: "lead prose" }, prose(version.description)),
    versionChips(event, version, route),
    route.version !== undefined && !asked && h("p", { class: "notice" }, `It has no version ${route.version} now.`),
    farewell(event, version),
    factList(event, version),
    eventPicture(event),
    tabbed(tabsOf(event, version), route),
    migrations.length > 0 && card("Migrations", migrationTable(migrations)),
  ];
  return { title: `${name} ${version.label}`, section: "events", content };
}
