// The view of a search: the services and events that match, each with its match marked.

import { currentOf, services } from "./data.js";
import { h } from "./dom.js";
import { eventRoute, link } from "./route.js";
import { search } from "./search.js";
import { fold, RANK, termOf } from "./terms.js";
import { membersOn } from "./trails.js";
import { pathOf } from "./tree.js";
import { count, empty, eventItem, grouped, paged, shorten } from "./widgets.js";

/** @import { Hit, Match } from "./search.js" */
/** @import { Term } from "./terms.js" */
/** @import { Child, Piece } from "./dom.js" */

const RESULTS_ON_A_PAGE = 20;
const MOST_SERVICE_CHIPS = 8;
const SNIPPET_MARGIN = 70;
/** In pixels. */
const HEIGHT = { aboveTheList: 128, row: 47, line: 23 };

/**
 * Where the term is in a name, which may have other separators and another case.
 * @param {string} name
 * @param {Term} term
 */
function spanIn(name, { folded }) {
  const start = fold(name).indexOf(folded);
  if (start < 0) return [];
  /** For each character of the folded name, where it comes from. */
  const sources = [];
  for (let place = 0; sources.length < start + folded.length; place++) {
    for (const _ of fold(name[place])) sources.push(place);
  }
  return [{ start: sources[start], end: sources[start + folded.length - 1] + 1 }];
}

/**
 * @param {string} name
 * @param {Term[]} terms
 */
export function marked(name, terms) {
  /** @type {Piece[]} */
  const pieces = [];
  let done = 0;
  for (const { start, end } of terms.flatMap((term) => spanIn(name, term)).sort((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    pieces.push(name.slice(done, start), h("mark", {}, name.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...pieces, name.slice(done)];
}

/**
 * @param {string} text
 * @param {Term} term
 */
function snippet(text, term) {
  const start = text.toLowerCase().indexOf(term.plain);
  const end = start + term.plain.length;
  const lead = shorten(text.slice(Math.max(0, start - SNIPPET_MARGIN), start), SNIPPET_MARGIN);
  const cut = start > SNIPPET_MARGIN ? "…" : "";
  return [cut + lead, h("mark", {}, text.slice(start, end)), shorten(text.slice(end), 2 * SNIPPET_MARGIN)];
}

/** @type {(where: string, ...shown: Child[]) => HTMLElement} */
const foundIn = (where, ...shown) => h("p", {}, h("span", { class: "where" }, where), ...shown);

/** @param {Match} match */
function explain({ rank, term, version, label, trail }) {
  if (label) return foundIn(label.where, h("code", {}, marked(label.text, [term])));
  if (!trail) return foundIn("description", snippet(version?.description ?? "", term));
  const way = membersOn(trail, term);
  const { name, role, type = "", description = "" } = way[way.length - 1];
  const outer = way.slice(0, -1).filter((member) => !member.role);
  const lead = (outer.length > 4 ? "…" : "") + pathOf(outer.slice(-4)) + (outer.length > 0 ? "." : "");
  const path = h("code", {}, lead, marked(name, [term]));
  if (rank === RANK.type) return foundIn("type", path, " ", h("code", {}, marked(type, [term])));
  const meaning = rank === RANK.fieldDescription && [" ", ...snippet(description, term)];
  return foundIn(role === "value" ? "value" : "field", path, meaning);
}

/** @param {Hit} hit */
function result({ event, matches }) {
  const elsewhere = matches.filter((match) => match.version !== undefined);
  const [first] = elsewhere;
  const version = first?.version ?? currentOf(event);
  const route = eventRoute(event, version === currentOf(event) ? undefined : version);
  if (first?.part && first.trail) {
    Object.assign(route, { tab: first.part.title.toLowerCase(), field: pathOf(membersOn(first.trail, first.term)) });
  }
  const name = marked(
    event.name,
    matches.map((match) => match.term),
  );
  return eventItem(event, { route, name, versions: [version], detail: first && elsewhere.map(explain) });
}

/** @param {string} query */
function matchingServices(query) {
  const term = termOf(query.trim());
  const names = [...services.keys()].filter((name) => fold(name).includes(term.folded));
  names.sort((a, b) => a.length - b.length);
  const chips = names
    .slice(0, MOST_SERVICE_CHIPS)
    .map((name) => link({ service: name }, { class: "chip service", "data-result": "" }, marked(name, [term])));
  const more = names.length - chips.length;
  if (more > 0) chips.push(link({ view: "services", named: query }, {}, `and ${grouped(more)} more`));
  return { total: names.length, chips };
}

/**
 * The first hits, as many as can be in sight. A row is at least as high as its lines are without wrapping.
 * @param {Hit[]} hits
 */
function inSight(hits) {
  const shown = [];
  let bottom = HEIGHT.aboveTheList;
  for (const hit of hits) {
    if (bottom > innerHeight) break;
    const explained = hit.matches.filter((match) => match.version).length;
    bottom += HEIGHT.row + HEIGHT.line * (explained || Number(hit.event.summary !== ""));
    shown.push(hit);
  }
  return shown.slice(0, RESULTS_ON_A_PAGE);
}

/**
 * @param {string} query
 * @param {{isTyping?: boolean}} [reader] while keys still come, what is out of sight can wait
 * @returns {import("./route.js").View}
 */
export function resultsView(query, { isTyping = false } = {}) {
  const hits = search(query);
  const { total, chips } = matchingServices(query);
  const title = `${count(hits.length, "event")}${total > 0 ? ` and ${count(total, "service")}` : ""} for “${query}”`;
  /** @param {Hit[]} shown */
  const list = (shown) => h("ol", { class: "items" }, shown.map(result));
  const content = [
    h("h1", { class: "modest" }, title),
    total > 0 && h("p", { class: "chips" }, chips),
    hits.length > 0 && (isTyping ? list(inSight(hits)) : paged(hits, { size: RESULTS_ON_A_PAGE }, list)),
    hits.length + total === 0 && empty("No name, topic, field, value or description has all of these words."),
  ];
  return { title, content };
}
