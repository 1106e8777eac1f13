// What is on its way out: each deprecated version or field, with its sunset, its successor and who still reads it.

import { registry } from "./data.js";
import { h } from "./dom.js";
import { eventRoute, link, versionRoute } from "./route.js";
import { badge, count, empty, grouped, originBadges, paged, prose, serviceLink, table } from "./widgets.js";

/** @import { Message, Migration } from "./data.js" */

const DAY = 86_400_000;
const SOON = 30;
const MOST_READER_CHIPS = 6;

/**
 * A page is read long after it was written, so the days count from the reader's date.
 * @param {string} date
 */
function daysUntil(date) {
  const now = new Date();
  return Math.round((Date.parse(date) - Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())) / DAY);
}

/**
 * For the reader, and also in UTC, which the check goes by.
 * @param {string} date
 */
function hasCome(date) {
  return daysUntil(date) <= 0 && Date.parse(date) <= Date.now();
}

/** @param {string | null | undefined} sunset */
export function countdown(sunset) {
  if (!sunset) return badge("no date");
  const days = daysUntil(sunset);
  if (days < 0) return badge(`${count(-days, "day")} ago`, "major");
  return badge(days === 0 ? "today" : `in ${count(days, "day")}`, days <= SOON ? "major" : "deprecated");
}

/**
 * A link where the registry has it.
 * @param {string} name a version of the predecessor, or an event with or without its version
 * @param {Message} predecessor
 */
export function successorLink(name, predecessor) {
  const own = predecessor.versions.find(({ label }) => name === label || name === `v${label}`);
  if (own) return link(eventRoute(predecessor, own), { class: "chip event" }, name);
  /** @param {Message} event */
  const isMeant = (event) => name === event.name || name.replace(/\.v\d[\w.]*$/, "") === event.name;
  const namesakes = registry.events.filter(isMeant);
  const event = namesakes.find((other) => other.repository === predecessor.repository) ?? namesakes[0];
  return event ? link(eventRoute(event), { class: "chip event" }, name) : h("code", {}, name);
}

/** @param {Migration} migration */
export function migrationLink({ event: place, version, field }) {
  const event = registry.events[place];
  const route = { ...versionRoute(event, version), field: field ?? undefined };
  return link(route, { class: "name" }, `${event.name} ${version}`, field !== null && ` · ${field}`);
}

/** @param {Migration} migration */
function migrationCells(migration) {
  const { field, successors, sunset, readers, obstacle } = migration;
  const mayGo = sunset !== null && hasCome(sunset) && readers.length === 0 && obstacle === null;
  const event = registry.events[migration.event];
  const more = readers.length - MOST_READER_CHIPS;
  /** @param {string} name */
  const successor = (name) => (field === null ? successorLink(name, event) : h("code", {}, name));
  return [
    h("div", { class: "line" }, migrationLink(migration), field !== null && badge("field"), originBadges(event)),
    [
      h(
        "div",
        { class: "line" },
        sunset && h("time", {}, sunset),
        countdown(sunset),
        mayGo && badge("may be removed", "active"),
      ),
      obstacle !== null && h("small", {}, prose(`It ${obstacle}.`)),
    ],
    successors.length > 0 && h("div", { class: "line" }, successors.slice(0, MOST_READER_CHIPS).map(successor)),
    h(
      "div",
      { class: "line" },
      readers.slice(0, MOST_READER_CHIPS).map(serviceLink),
      more > 0 && link({ ...eventRoute(event), tab: "services" }, {}, `and ${grouped(more)} more`),
      readers.length === 0 && h("small", {}, migration.known ? "nobody" : "unknown"),
    ),
  ];
}

/**
 * @param {Migration[]} migrations
 * @param {string} [key] the parameter that has the page's number
 */
export function migrationTable(migrations, key = "migrations") {
  const headings = ["What goes", "Sunset", "Replaced by", "Still read by"];
  return paged(migrations, { size: 25, key }, (page) => table(headings, page.map(migrationCells)));
}

/** @returns {import("./route.js").View} */
export function migrationsView() {
  const { migrations } = registry;
  const content = [
    h("h1", {}, "Migrations"),
    h("p", { class: "lead" }, "The versions and fields that are on their way out, the nearest sunset first."),
    h("div", { class: "card" }, migrations.length > 0 ? migrationTable(migrations) : empty("Nothing is deprecated.")),
  ];
  return { title: "Migrations", section: "migrations", content };
}
