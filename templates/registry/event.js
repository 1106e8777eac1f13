// The view of one event, at one of its versions.

import { changesPanel } from "./changes.js";
import { currentOf, distinctVersions, readDetails, readersOf, registry } from "./data.js";
import { h } from "./dom.js";
import { fieldsPanel, rowIn } from "./fields.js";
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

/** @param {string} words on something that the address names and the registry lacks */
const gone = (words) => h("p", { class: "notice", role: "alert" }, words);

/**
 * @param {Message} event
 * @param {Version} version
 * @returns {Tab[]}
 */
function tabsOf(event, version) {
  const readers = readersOf(event, version);
  const parts = version.parts.map((part) => ({
    title: part.title,
    draw: () => fieldsPanel(part, readers),
  }));
  const versions = distinctVersions(event).length;
  const parties = new Set(
    [...event.publishers, ...event.readers, ...(event.movedOn ?? [])].map((party) => party.service),
  ).size;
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
 * The tab that the address names, else the one that has its field. What the version lacks gets a notice.
 * @param {Tab[]} tabs
 * @param {Version} version
 * @param {Route} route
 */
function tabAskedFor(tabs, { label, parts }, { tab, field }) {
  const named = tabs.find(({ title }) => title.toLowerCase() === tab);
  const searched = named ? parts.filter(({ title }) => title === named.title) : parts;
  const holder = field === undefined ? undefined : searched.find((part) => rowIn(part, field));
  const notices = [
    tab !== undefined && !named && gone(`${label} has no tab “${tab}”.`),
    field !== undefined && !holder && gone(`${label} has no field “${field}”.`),
  ];
  return { open: named ?? tabs.find(({ title }) => title === holder?.title) ?? tabs[0], notices };
}

/**
 * @param {Tab[]} tabs
 * @param {Tab} open
 * @param {Route} route
 */
function tabbed(tabs, open, { event, repository, document, version, copy }) {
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
  /** @type {(version: Version, tab?: string) => boolean} */
  const hasTab = (version, tab) => tabsOf(event, version).some(({ title }) => title.toLowerCase() === tab);
  const chips = versions
    .filter((version, place) => place < MOST_VERSION_CHIPS || version.label === shown.label)
    .map((version) => {
      const { label, status } = version;
      const attributes = {
        class: `chip ${status}`,
        "aria-current": label === shown.label && "true",
        "data-key": label,
      };
      return link(
        { ...eventRoute(event, version), tab: hasTab(version, tab) ? tab : undefined },
        attributes,
        label,
        h("small", {}, status),
      );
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
 * Says where the view is of something other than the address names.
 * @param {Message} event
 * @param {Version} shown
 * @param {Route} route
 */
function substitutions(event, shown, { repository, document, version, copy, from, to }) {
  const isGone = (/** @type {string} */ label) => event.versions.every((own) => own.label !== label);
  const goneVersions = [...new Set([version ?? [], from ?? [], to ?? []].flat())].filter(isGone);
  const homes = [repository !== event.repository && repository, document !== event.document && document];
  return [
    ...homes.filter(Boolean).map((home) => gone(`${home} has no event of this name now. This one is elsewhere.`)),
    ...goneVersions.map((label) => gone(`There is no contract for version ${label} now. This is ${shown.label}.`)),
    copy !== undefined && copy !== String(shown.copy) && gone(`That copy is gone. This is the one in ${shown.path}.`),
  ];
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
  const copies = event.versions.filter(({ label }) => label === route.version);
  const version = copies[Number(route.copy ?? 0)] ?? copies[0] ?? currentOf(event);
  const tabs = tabsOf(event, version);
  const { open, notices } = tabAskedFor(tabs, version, route);
  const migrations = registry.migrations.filter((migration) => registry.events[migration.event] === event);
  const content = [
    h("p", { class: `eyebrow ${event.kind}` }, event.kind, originBadges({ ...event, kind: "event" })),
    nameHeading(name),
    version.description !== "" && h("p", { class: "lead prose" }, prose(version.description)),
    versionChips(event, version, route),
    substitutions(event, version, route),
    notices,
    farewell(event, version),
    factList(event, version),
    eventPicture(event),
    tabbed(tabs, open, route),
    migrations.length > 0 && card("Migrations", migrationTable(migrations)),
  ];
  return { title: `${name} ${version.label}`, section: "events", content };
}
