// A view's address: the parameters after `#`, as in `#event=shop.order.created&version=1.2`.

import { h } from "./dom.js";

/** @import { Message, Version } from "./data.js" */
/** @import { Attributes, Child } from "./dom.js" */
/** @typedef {Record<string, string | undefined>} Route */
/** @typedef {{title: string, section?: string, content: Child[]}} View */

/** @returns {Route} */
export function currentRoute() {
  const hash = location.hash.slice(1);
  // A bare name is short for its event.
  const query = hash === "" || hash.includes("=") ? hash : `event=${hash}`;
  return Object.fromEntries(new URLSearchParams(query));
}

/** @param {Route} route */
export function href(route) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(route)) {
    if (value !== undefined) query.set(key, value);
  }
  return `#${query}`;
}

/**
 * @param {Route} route
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function link(route, attributes, ...children) {
  return h("a", { href: href(route), ...attributes }, ...children);
}

/**
 * @param {Message} event
 * @param {Version} [version]
 * @returns {Route}
 */
export function eventRoute(event, version) {
  return {
    event: event.name,
    repository: event.repository,
    document: event.document,
    version: version?.label,
    copy: version?.copy ? String(version.copy) : undefined,
  };
}

/**
 * The route of a version that the event may only mention, and have no contract for.
 * @param {Message} event
 * @param {string} label
 */
export function versionRoute(event, label) {
  return { ...eventRoute(event), version: label };
}
