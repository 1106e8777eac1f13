// The views that list things: all events, all services, and the files that could not be read.

import { consumedBy, registry, services } from "./data.js";
import { h } from "./dom.js";
import { countdown, migrationLink } from "./migrations.js";
import { link, versionRoute } from "./route.js";
import { fold } from "./terms.js";
import { card, count, empty, eventList, grouped, paged, someOf, table } from "./widgets.js";

/** @import { Message, Service } from "./data.js" */
/** @import { Route, View } from "./route.js" */

const MOST_IN_A_CARD = 5;
const MOST_REPOSITORY_CHIPS = 200;

/** @type {Map<string, (event: Message) => boolean>} */
const FILTERS = new Map([
  ["commands", (event) => event.kind === "command"],
  ["deprecated", (event) => event.versions.some((version) => version.status === "deprecated")],
  ["drafts", (event) => event.versions.some((version) => version.status === "draft")],
  ["unconsumed", (event) => event.readers.length === 0],
]);

/**
 * @param {Route} route
 * @param {string} key
 * @param {{value?: string, label: string, total: number}[]} choices those that hold nothing or all are left out
 */
function filterChips(route, key, choices) {
  const useful = choices.filter(({ total }) => total > 0 && total < registry.events.length);
  return useful.map(({ value, label, total }) => {
    const isOn = route[key] === value;
    const target = { ...route, view: "events", page: undefined, [key]: isOn ? undefined : value };
    const attributes = { class: "chip", "aria-current": isOn && "true", "data-key": `${key} ${value}` };
    return link(target, attributes, label, h("small", {}, grouped(total)));
  });
}

/** @param {Route} route */
function filters(route) {
  /** @type {Map<string, number>} */
  const repositories = new Map();
  for (const { repository = "" } of registry.events)
    repositories.set(repository, (repositories.get(repository) ?? 0) + 1);
  const kinds = [...FILTERS].map(([value, holds]) => ({
    value,
    label: value,
    total: registry.events.filter(holds).length,
  }));
  const origins = [...repositories].slice(0, MOST_REPOSITORY_CHIPS);
  const places = origins.map(([value, total]) => ({ value, label: value || "this repository", total }));
  const chips = [...filterChips(route, "only", kinds), ...filterChips(route, "in", places)];
  return chips.length > 0 && h("nav", { class: "chips", "aria-label": "Filters" }, chips);
}

function comingSunsets() {
  const dated = registry.migrations.filter((migration) => migration.sunset);
  const items = dated.slice(0, MOST_IN_A_CARD).map((own) => h("li", {}, migrationLink(own), countdown(own.sunset)));
  const all = link({ view: "migrations" }, { class: "onward" }, "All migrations");
  return dated.length > 0 && card("Sunsets", h("ul", { class: "brief" }, items), all);
}

function busiestServices() {
  /** @param {Service} service */
  const links = (service) => service.publishes.length + service.reads.length;
  const busiest = [...services.values()].sort((a, b) => links(b) - links(a)).slice(0, MOST_IN_A_CARD);
  /** @param {Service} service */
  const item = (service) => {
    const traffic = `${grouped(consumedBy(service).length)} in, ${grouped(service.publishes.length)} out`;
    return h("li", {}, link({ service: service.name }, { class: "name" }, service.name), h("small", {}, traffic));
  };
  const all = link({ view: "services" }, { class: "onward" }, "All services");
  return services.size > 0 && card("Busiest services", h("ul", { class: "brief" }, busiest.map(item)), all);
}

function newestVersions() {
  const arrivals = registry.events.flatMap((event) => event.history.slice(-1).map((arrival) => ({ event, arrival })));
  arrivals.sort((a, b) => Number(b.arrival.date > a.arrival.date) - Number(b.arrival.date < a.arrival.date));
  const items = arrivals.slice(0, MOST_IN_A_CARD).map(({ event, arrival: { version, date } }) => {
    return h(
      "li",
      {},
      link(versionRoute(event, version), { class: "name" }, `${event.name} ${version}`),
      h("time", {}, date),
    );
  });
  return items.length > 0 && card("Newest versions", h("ul", { class: "brief" }, items));
}

/**
 * @param {Route} route
 * @returns {View}
 */
export function eventsView(route) {
  const holds = FILTERS.get(route.only ?? "") ?? (() => true);
  const events = registry.events.filter(
    (own) => holds(own) && (route.in ?? own.repository ?? "") === (own.repository ?? ""),
  );
  const all = count(registry.events.length, "event");
  const shown = events.length < registry.events.length ? `${grouped(events.length)} of ${all}` : all;
  const content = [
    h("h1", {}, "Events"),
    h("p", { class: "lead" }, `${shown}, as the contracts described them on ${registry.today}.`),
    filters(route),
    h(
      "div",
      { class: "columns" },
      h("div", {}, events.length > 0 ? eventList(events) : empty("There is no such event.")),
      h("aside", {}, comingSunsets(), busiestServices(), newestVersions()),
    ),
  ];
  return { title: "Events", section: "events", content };
}

/** @param {Service} service */
function serviceItem(service) {
  /** @type {(verb: string, events: Message[]) => HTMLElement | false} */
  const line = (verb, events) => {
    const names = events.map((event) => event.name);
    return names.length > 0 && h("p", {}, h("span", { class: "where" }, verb), someOf(names, 2));
  };
  const name = link({ service: service.name }, { class: "name" }, service.name);
  return h(
    "li",
    { class: "item service" },
    name,
    line("publishes", service.publishes),
    line("consumes", consumedBy(service)),
  );
}

/**
 * @param {Route} route
 * @returns {View}
 */
export function servicesView({ named = "" }) {
  const listed = [...services.values()].filter((service) => fold(service.name).includes(fold(named)));
  const content = [
    h("h1", {}, "Services"),
    h("p", { class: "lead" }, count(listed.length, "service"), named === "" ? "." : ` with “${named}” in the name.`),
    listed.length > 0 &&
      paged(listed, { size: 60 }, (page) => h("ul", { class: "items tiles" }, page.map(serviceItem))),
    services.size === 0 && empty("No publisher or consumer is known."),
  ];
  return { title: "Services", section: "services", content };
}

/** @returns {View} */
export function unreadView() {
  const rows = registry.unread.map(({ repository, path, line, message }) => [
    h("code", {}, repository !== null && `${repository}:`, `${path}:${line}`),
    message,
  ]);
  const list =
    rows.length > 0 ? paged(rows, { size: 100 }, (page) => table(["File", "Why"], page)) : empty("All was read.");
  const content = [
    h("h1", {}, "Not read"),
    h("p", { class: "lead" }, "These could not be read, so events or fields may be missing from the registry."),
    h("div", { class: "card" }, list),
  ];
  return { title: "Not read", section: "unread", content };
}
