// The neighbourhood of an event or a service: what flows in on the left, and what flows out on the right.

import { consumedBy, consumersOf, publishersOf, versionRead } from "./data.js";
import { h, svg } from "./dom.js";
import { eventRoute, link } from "./route.js";
import { grouped, someOf } from "./widgets.js";

/** @import { Message, Party, Service } from "./data.js" */
/** @import { Route } from "./route.js" */
/** @typedef {{name: string, note: string, kind: string, route: Route}} Neighbour */
/** @typedef {{title: string, nobody: string, neighbours: Neighbour[], all: Route}} Side */

const MOST_NEIGHBOURS = 6;
/** @type {Partial<Record<Party["basis"], string>>} What no one has stated is marked as such. */
const INFERRED = { owner: "its owner", code: "found in code" };

/** @param {Neighbour} neighbour */
function node({ name, note, kind, route }) {
  return h("li", {}, link(route, { class: `node ${kind}` }, h("b", {}, name), note !== "" && h("small", {}, note)));
}

/**
 * The rows of a column are equally high, so curves that stretch with it meet each in its middle.
 * @param {number} rows
 */
function wires(rows) {
  const curves = Array.from({ length: rows }, (_, row) => {
    const y = (100 * (row + 0.5)) / rows;
    return `M0 ${y}C50 ${y} 40 50 90 50H100`;
  });
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("path", { d: curves.join("") }),
  );
  return h("div", { class: "wires", "aria-hidden": "true" }, drawing);
}

/**
 * @param {Side} side
 * @param {"in" | "out"} direction
 */
function column({ title, nobody, neighbours, all }, direction) {
  const fits = neighbours.length <= MOST_NEIGHBOURS;
  const nodes = neighbours.slice(0, fits ? MOST_NEIGHBOURS : MOST_NEIGHBOURS - 1).map(node);
  const more = `and ${grouped(neighbours.length - nodes.length)} more`;
  if (!fits) nodes.push(node({ name: more, note: "", kind: "more", route: all }));
  if (nodes.length === 0) nodes.push(h("li", {}, h("span", { class: "node more" }, nobody)));
  const isEmpty = neighbours.length === 0 ? "idle" : "";
  return h(
    "div",
    { class: `side ${direction} ${isEmpty}` },
    h("ul", { "aria-label": title }, nodes),
    wires(nodes.length),
  );
}

/**
 * @param {Side} before
 * @param {{name: string, kind: string}} centre
 * @param {Side} after
 */
function picture(before, { name, kind }, after) {
  return h(
    "figure",
    { class: "picture", "aria-label": `The neighbourhood of ${name}` },
    h("span", { class: "caption in" }, before.title),
    column(before, "in"),
    h("div", { class: `node centre ${kind}` }, h("small", {}, kind), h("b", {}, name)),
    h("span", { class: "caption out" }, after.title),
    column(after, "out"),
  );
}

/**
 * A service that both publishes and consumes the event is drawn once.
 * @param {Message} event
 */
export function eventPicture(event) {
  /** @type {Map<string, Set<string>>} */
  const versionsRead = new Map();
  for (const reader of event.readers) {
    versionsRead.set(reader.service, (versionsRead.get(reader.service) ?? new Set()).add(versionRead(reader)));
  }
  if (event.publishers.length + versionsRead.size === 0 && !event.movedOn) return undefined;
  const [publishers, consumers] = [event.publishers, event.readers].map(
    (parties) => new Map(parties.map(({ service, basis }) => [service, INFERRED[basis]])),
  );
  /** @type {(name: string, verb: string, inference?: string) => Neighbour} */
  const service = (name, verb, inference) => {
    const versions = versionsRead.get(name);
    const notes = [inference, versions && `${verb} ${someOf([...versions], 3)}`];
    return { name, note: notes.filter(Boolean).join(", "), kind: "service", route: { service: name } };
  };
  const others = [...consumers].filter(([name]) => !publishers.has(name));
  const all = { ...eventRoute(event), tab: "services" };
  return picture(
    {
      title: event.kind === "command" ? "Sent by" : "Published by",
      nobody: "not stated",
      neighbours: [...publishers].map(([name, inference]) => service(name, "also reads", inference)),
      all,
    },
    event,
    {
      title: event.kind === "command" ? "Handled by" : "Consumed by",
      nobody: versionsRead.size > 0 ? "nobody else" : event.movedOn ? "all have moved on" : "nobody known",
      neighbours: others.map(([name, inference]) => service(name, "reads", inference)),
      all,
    },
  );
}

/**
 * An event that the service both publishes and consumes is drawn once.
 * @param {Service} service
 */
export function servicePicture(service) {
  /** @type {(event: Message, word: string, others: string[]) => Neighbour} */
  const neighbour = (event, word, others) => {
    // A service often has its repository's name.
    const home = event.repository && !publishersOf(event).includes(event.repository) && `in ${event.repository}`;
    const notes = [others.length > 0 && `${word} ${someOf(others, 2)}`, home];
    return { name: event.name, note: notes.filter(Boolean).join(", "), kind: event.kind, route: eventRoute(event) };
  };
  const published = new Set(service.publishes);
  const foreign = consumedBy(service).filter((event) => !published.has(event));
  return picture(
    {
      title: "Consumes",
      nobody: service.reads.length > 0 ? "only its own" : "nothing",
      neighbours: foreign.map((event) => neighbour(event, "from", publishersOf(event))),
      all: { service: service.name, reads: "1" },
    },
    { name: service.name, kind: "service" },
    {
      title: "Publishes",
      nobody: "nothing",
      neighbours: service.publishes.map((event) => neighbour(event, "to", consumersOf(event))),
      all: { service: service.name, publishes: "1" },
    },
  );
}
