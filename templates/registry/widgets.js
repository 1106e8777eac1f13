// The pieces that several views are made of. None grows with the registry: a long list comes in pages.

import { consumersOf, distinctVersions, publishersOf } from "./data.js";
import { h, lines } from "./dom.js";
import { currentRoute, eventRoute, link } from "./route.js";

/** @import { Message, Version } from "./data.js" */
/** @import { Child, Piece } from "./dom.js" */
/** @import { View } from "./route.js" */

const MOST_BREAKS = 20;
const MOST_SPANS = 8;

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * With commas. `toLocaleString` would cost the first view more than all its drawing.
 * @param {number} number
 */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const line = text.slice(0, 2 * most).replace(/[ \t\r\n]+/g, " ");
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/**
 * @param {string[]} names
 * @param {number} most
 */
export function someOf(names, most) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${grouped(names.length - most)} more` : "");
}

/**
 * Text in which what stands between backticks is code. A URL is a link, whose words are the URL itself.
 * @param {string} text
 */
export function prose(text) {
  const pieces = [];
  let end = 0;
  for (const span of text.matchAll(/`([^`\n]+)`|\bhttps?:\/\/(?:[!#-'*-;=?-_a-~]|\([!-'*-~]*\))+(?<![.,;:!?'*\]])/g)) {
    if (pieces.length === 2 * MOST_SPANS) break;
    const [whole, code] = span;
    const piece = code ? h("code", {}, code) : h("a", { href: whole, rel: "noreferrer" }, whole);
    pieces.push(lines(text.slice(end, span.index)), piece);
    end = span.index + whole.length;
  }
  return [...pieces, lines(text.slice(end))];
}

/** @param {Child[]} children */
export function notice(...children) {
  return h("p", { class: "notice" }, ...children);
}

/**
 * @param {string} text
 * @param {string} [tone] a class that gives it a colour
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/** @param {Version} version */
export function versionBadge({ label, status }) {
  return badge(status === "active" ? label : `${label} ${status}`, status);
}

/**
 * What sets it apart from an ordinary event of this repository.
 * @param {Message} event
 */
export function originBadges(event) {
  return [
    event.kind === "command" && badge("command", "command"),
    event.repository !== undefined && badge(event.repository, "origin"),
    event.document !== undefined && badge(event.document, "origin"),
  ];
}

/**
 * A view's heading, whose lines break after a name's dots.
 * @param {string} name
 */
export function nameHeading(name) {
  const pieces = name.split(/(?<=[./])/);
  return h("h1", {}, pieces.length > MOST_BREAKS ? name : pieces.map((piece) => [piece, h("wbr")]));
}

/** @param {string} name */
export function serviceLink(name) {
  return link({ service: name }, { class: "chip service" }, name);
}

/**
 * An event in a list. Its link covers the whole of it.
 * @param {Message} event
 * @param {{route?: import("./route.js").Route, name?: Piece[], versions?: Version[], detail?: Piece[]}} [shown]
 */
export function eventItem(event, shown = {}) {
  const {
    route = eventRoute(event),
    name = [event.name],
    versions = distinctVersions(event).slice(0, 3),
    detail,
  } = shown;
  const [publishers, consumers] = [publishersOf(event), consumersOf(event)];
  const flow = [
    publishers.length > 0 && `from ${someOf(publishers, 2)}`,
    consumers.length > 0 && `to ${someOf(consumers, 3)}`,
  ].filter(Boolean);
  return h(
    "li",
    { class: `item ${event.kind}` },
    h("div", { class: "line" }, link(route, { class: "name" }, name), versions.map(versionBadge), originBadges(event)),
    detail ?? (event.summary !== "" && h("p", {}, event.summary)),
    flow.length > 0 && h("small", {}, flow.join(" ")),
  );
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/** @param {Child[]} children */
export function empty(...children) {
  return h("p", { class: "empty" }, ...children);
}

/**
 * On a phone each row becomes a block, and its cells carry the headings.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  /** @param {Child[]} cells */
  const row = (cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h("td", { "data-label": column > 0 && headings[column] }, cell)),
    );
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(row)));
}

/**
 * The page of the items that the address asks for, with links to the others.
 * @template T
 * @param {T[]} items
 * @param {{size: number, key?: string, showing?: number}} paging `key` is the parameter that has the page's number;
 *   without one, it is the page of the item at `showing`
 * @param {(items: T[]) => Piece} draw
 */
export function paged(items, { size, key = "page", showing = 0 }, draw) {
  const route = currentRoute();
  const last = Math.max(1, Math.ceil(items.length / size));
  const asked = Number.parseInt(route[key] ?? "", 10) || Math.floor(showing / size) + 1;
  const page = Math.min(Math.max(asked, 1), last);
  const shown = draw(items.slice((page - 1) * size, page * size));
  /** @type {(label: string, target: number) => Piece} */
  const step = (label, target) =>
    target < 1 || target > last || target === page
      ? h("span", { class: "button", "aria-disabled": "true" }, label)
      : link({ ...route, [key]: String(target) }, { class: "button" }, label);
  const range = `${grouped((page - 1) * size + 1)}–${grouped(Math.min(page * size, items.length))}`;
  const pager = h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    h("small", {}, `${range} of ${grouped(items.length)}`),
    [step("First", 1), step("Previous", page - 1), step("Next", page + 1), step("Last", last)],
  );
  return [h("div", { "data-paged": key, tabindex: -1 }, shown, last > 1 && pager)];
}

/** @param {Message[]} events */
export function eventList(events) {
  /** @param {Message} event */
  const item = (event) => eventItem(event);
  return paged(events, { size: 30 }, (page) => h("ul", { class: "items" }, page.map(item)));
}

/**
 * @param {string} what
 * @param {string} name
 * @returns {View}
 */
export function missing(what, name) {
  const search = link({ q: name }, {}, "Search for it");
  const content = [h("h1", {}, `No such ${what}`), empty(`This registry has no ${what} “${name}”. `, search, ".")];
  return { title: `No such ${what}`, content };
}
