// The view of one service: what it publishes, what it consumes, and what it has to migrate.

import { consumersOf, distinctVersions, publishersOf, registry, services, versionRead } from "./data.js";
import { h } from "./dom.js";
import { migrationTable } from "./migrations.js";
import { fieldsRead } from "./panels.js";
import { servicePicture } from "./picture.js";
import { eventRoute, link } from "./route.js";
import { fold } from "./terms.js";
import {
  badge,
  card,
  grouped,
  missing,
  nameHeading,
  originBadges,
  paged,
  serviceLink,
  someOf,
  table,
  versionBadge,
} from "./widgets.js";

/** @import { Message, Reading } from "./data.js" */

const MOST_PARTNERS = 4;
const EVENTS_ON_A_PAGE = 40;

/**
 * @param {string[]} names
 * @param {Message} event
 */
function partners(names, event) {
  const more = names.length - MOST_PARTNERS;
  const all = more > 0 && link({ ...eventRoute(event), tab: "services" }, {}, `and ${grouped(more)} more`);
  return names.length > 0 && h("div", { class: "line" }, names.slice(0, MOST_PARTNERS).map(serviceLink), all);
}

/**
 * @param {Message} event
 * @param {string} name the publisher's
 */
function publishedCells(event, name) {
  const evidence = new Set(event.publishers.filter(({ service }) => service === name).map((own) => own.evidence));
  return [
    h("div", { class: "line" }, link(eventRoute(event), { class: "name" }, event.name), originBadges(event)),
    h("div", { class: "line" }, distinctVersions(event).slice(0, 3).map(versionBadge)),
    partners(consumersOf(event), event),
    h("small", {}, someOf([...evidence], 3)),
  ];
}

/** @param {Reading} reading */
function consumedCells({ event, reader }) {
  const version = event.versions.find(({ label }) => label === versionRead(reader));
  const name = link(eventRoute(event, version), { class: "name" }, event.name);
  return [
    h("div", { class: "line" }, name, originBadges(event)),
    version ? versionBadge(version) : badge(versionRead(reader)),
    partners(publishersOf(event), event),
    [fieldsRead(reader), h("small", {}, reader.evidence)],
  ];
}

/**
 * @template T
 * @param {T[]} items
 * @param {{title: string, key: string, headings: string[], cells: (item: T) => import("./dom.js").Child[]}} layout
 */
function eventsCard(items, { title, key, headings, cells }) {
  if (items.length === 0) return undefined;
  const pages = paged(items, { size: EVENTS_ON_A_PAGE, key }, (page) => table(headings, page.map(cells)));
  return card(title, pages);
}

/**
 * @param {string} asked in any spelling
 * @returns {import("./route.js").View}
 */
export function serviceView(asked) {
  const service = services.get(asked) ?? [...services.values()].find((own) => fold(own.name) === fold(asked));
  if (!service) return missing("service", asked);
  const { name } = service;
  const published = new Set(service.publishes);
  const pending = registry.migrations.filter((migration) => migration.readers.includes(name));
  const own = registry.migrations.filter((migration) => published.has(registry.events[migration.event]));
  const content = [
    h("p", { class: "eyebrow service" }, "service"),
    nameHeading(name),
    servicePicture(service),
    pending.length > 0 && card("Has to migrate", migrationTable(pending, "pending")),
    eventsCard(service.publishes, {
      title: "Publishes",
      key: "publishes",
      headings: ["Event", "Versions", "Consumed by", "How it is known"],
      cells: (event) => publishedCells(event, name),
    }),
    eventsCard(service.reads, {
      title: "Consumes",
      key: "reads",
      headings: ["Event", "Version", "Published by", "Fields read"],
      cells: consumedCells,
    }),
    own.length > 0 && card("Is retiring", migrationTable(own)),
  ];
  return { title: name, section: "services", content };
}
