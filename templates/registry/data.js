// The data that src/registry embeds in the page, and the services that follow from it.

import { byId } from "./dom.js";

/**
 * @typedef {"required" | "optional" | "assumed" | "conditional" | "undecided"} Presence
 * @typedef {"major" | "minor" | "patch"} Level
 *
 * @typedef {object} Member A field without `role`, and optional without `presence`.
 * @property {string} name
 * @property {"value" | "case" | "rest"} [role]
 * @property {string} [type]
 * @property {Presence} [presence]
 * @property {string} [description]
 * @property {string[]} [rules]
 * @property {number} [shape]
 * @property {string} [through] what a path passes on the way to the shape: `[]` for a list, `.*` for a map
 * @property {string} [step] the same on the way to a member that is no field
 * @property {{sunset: string | null, successor: string | null}} [deprecation]
 *
 * @typedef {{description?: string, rules?: string[], members: Member[]}} Shape
 * @typedef {{title: string, root: Member}} Part
 *
 * @typedef {Stage & Details} Version
 *
 * @typedef {object} Stage
 * @property {string} label
 * @property {number} copy
 * @property {"active" | "draft" | "deprecated" | "retired"} status
 * @property {string} [head] the current version of its major, if that is another
 * @property {string} [next] the version that its readers go to next
 *
 * @typedef {object} Details What a version has only after `readDetails`.
 * @property {string} [sunset]
 * @property {string[]} [successors]
 * @property {string} description
 * @property {string} [owner]
 * @property {string} path
 * @property {number} line
 * @property {string[]} aliases
 * @property {string[]} topics
 * @property {{label: string, text: string}[]} facts
 * @property {Part[]} parts
 * @property {string[]} examples
 *
 * @typedef {object} Party A publisher or a consumer.
 * @property {string} service
 * @property {string[]} versions several, if any of them will do
 * @property {string[] | "all"} [fields]
 * @property {"contract" | "owner" | "declaration" | "code"} basis
 * @property {string} evidence how it is known, in words
 *
 * @typedef {{level: Level, message: string, effect?: string, breaks?: ("consumers" | "replay")[]}} Change
 * @typedef {{from: number, to: number, changes: Change[], unlisted: number}} Difference
 *
 * @typedef {object} Message An event or a command.
 * @property {string} name
 * @property {string} [repository]
 * @property {string} [document]
 * @property {"event" | "command"} kind
 * @property {string} summary
 * @property {Version[]} versions
 * @property {number} current
 * @property {Party[]} publishers
 * @property {Party[]} readers
 * @property {Party[]} [movedOn] those whom an event that replaces this one lists too
 * @property {Difference[]} differences Only after `readDetails`.
 * @property {{version: string, date: string, commit: string}[]} history
 *
 * @typedef {object} Migration
 * @property {number} event
 * @property {string} version
 * @property {string | null} field
 * @property {string[]} successors
 * @property {string | null} sunset
 * @property {string[]} readers
 * @property {boolean} known whether anything says who reads it
 * @property {string | null} obstacle
 *
 * @typedef {object} Registry
 * @property {Message[]} events
 * @property {Migration[]} migrations
 * @property {{repository: string | null, path: string, line: number, message: string}[]} unread
 * @property {{presence: Presence, word: string, meaning: string}[]} answers
 * @property {[name: string, commit: string | null][]} peers
 * @property {string} today
 *
 * @typedef {{event: Message, reader: Party}} Reading
 * @typedef {{name: string, publishes: Message[], reads: Reading[]}} Service
 */

/** @type {Registry} */
export const registry = JSON.parse(byId("index").textContent ?? "");

/** @type {Shape[]} Only after `readDetails`. */
export let shapes = [];

/** Adds what no list shows. It is most of the page's data, and is there only once the page has loaded. */
export const readDetails = once(() => {
  /** @type {{events: {versions: Details[], differences: Difference[]}[], shapes: Shape[]}} */
  const details = JSON.parse(byId("details").textContent ?? "");
  shapes = details.shapes;
  registry.events.forEach((event, place) => {
    const { versions, differences } = details.events[place];
    event.differences = differences;
    for (const [own, version] of event.versions.entries()) Object.assign(version, versions[own]);
  });
});

/**
 * Calls `make` when its result is first asked for.
 * @template T
 * @param {() => T} make
 */
export function once(make) {
  /** @type {{value: T} | undefined} */
  let made;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** @param {Member} member */
export function shapeOf(member) {
  return member.shape === undefined ? undefined : shapes[member.shape];
}

/** By name, in the order of the alphabet. */
export const services = gatherServices();

function gatherServices() {
  /** @type {Map<string, Service>} */
  const found = new Map();
  /** @param {string} name */
  const named = (name) => {
    const service = found.get(name) ?? { name, publishes: [], reads: [] };
    found.set(name, service);
    return service;
  };
  for (const event of registry.events) {
    for (const name of publishersOf(event)) named(name).publishes.push(event);
    for (const { service } of event.movedOn ?? []) named(service);
    for (const reader of event.readers) named(reader.service).reads.push({ event, reader });
  }
  return new Map([...found].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** @param {Message} event */
export function currentOf(event) {
  return event.versions[event.current];
}

/** @param {Message} event */
export function publishersOf(event) {
  return [...new Set(event.publishers.map((publisher) => publisher.service))];
}

/** @param {Party} party */
export function versionRead({ versions }) {
  return versions.length === 1 ? versions[0] : "any version";
}

/**
 * The consumers of the version's major.
 * @param {Message} event
 * @param {Version} version
 */
export function readersOf(event, version) {
  const ofMajor = event.versions.filter((other) => (other.head ?? other.label) === (version.head ?? version.label));
  const labels = new Set(ofMajor.map(({ label }) => label));
  return event.readers.filter((reader) => reader.versions.some((label) => labels.has(label)));
}

/** @param {Message} event */
export function consumersOf(event) {
  return [...new Set(event.readers.map((reader) => reader.service))];
}

/** @param {Service} service */
export function consumedBy(service) {
  return [...new Set(service.reads.map(({ event }) => event))];
}

/**
 * Each version once, newest first.
 * @param {Message} event
 */
export function distinctVersions(event) {
  return event.versions.filter((version) => version.copy === 0);
}
