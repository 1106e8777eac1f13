// The view of a search: the services and events that match, each with its match marked.

import { currentOf, services } from "./data.js";
import { h } from "./dom.js";
import { eventRoute, link } from "./route.js";
import { fold, RANK, search, termOf } from "./search.js";
import { pathOf } from "./tree.js";
import { count, empty, eventItem, grouped, paged, shorten } from "./widgets.js";

/** @import { Hit, Match, Term, Trail } from "./search.js" */
/** @import { Piece } from "./dom.js" */

const MOST_SERVICE_CHIPS = 8;
const SNIPPET_MARGIN = 70;

/**
 * Where the term is in a name, which may have other separators and another case.
 * @param {string} name
 * @param {Term} term
 */
function spanIn(name, { folded }) {
  /** For each character of the folded name, where it comes from. */
  const sources = [];
  for (let place = 0; place < name.length; place++) {
    for (const _ of fold(name[place])) sources.push(place);
  }
  const start = fold(name).indexOf(folded);
  return start < 0 ? [] : [{ start: sources[start], end: sources[start + folded.length - 1] + 1 }];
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

/** @param {Match} match */
function snippet({ text, term }) {
  const start = text.toLowerCase().indexOf(term.plain);
  const end = start + term.plain.length;
  const lead = shorten(text.slice(Math.max(0, start - SNIPPET_MARGIN), start), SNIPPET_MARGIN);
  const cut = start > SNIPPET_MARGIN ? "…" : "";
  return [cut + lead, h("mark", {}, text.slice(start, end)), shorten(text.slice(end), 2 * SNIPPET_MARGIN)];
}

/** @param {Trail | undefined} trail */
function membersOn(trail) {
  const way = [];
  for (let step = trail; step; step = step.next) way.push(step.member);
  return way;
}

/** @param {Match} match */
function explain(match) {
  const label = h("span", { class: "where" }, match.where);
  if (match.rank === RANK.description) return h("p", {}, label, snippet(match));
  if (!match.trail) return h("p", {}, label, h("code", {}, marked(match.text, [match.term])));
  const outer = membersOn(match.trail)
    .slice(0, -1)
    .filter((member) => !member.role);
  const lead = (outer.length > 4 ? "…" : "") + pathOf(outer.slice(-4)) + (outer.length > 0 ? "." : "");
  const path = h("code", {}, lead, marked(match.trail.end.name, [match.term]));
  if (match.rank === RANK.type) {
    return h("p", {}, label, path, " ", h("code", {}, marked(match.trail.end.type ?? "", [match.term])));
  }
  return h("p", {}, label, path, " ", match.rank === RANK.fieldDescription ? snippet(match) : shorten(match.text, 100));
}

/** @param {Hit} hit */
function result({ event, matches }) {
  const elsewhere = matches.filter((match) => match.version !== undefined);
  const [first] = elsewhere;
  const route = eventRoute(event, first?.version === currentOf(event) ? undefined : first?.version);
  if (first?.part) Object.assign(route, { tab: first.part.title.toLowerCase(), field: pathOf(membersOn(first.trail)) });
  const name = marked(
    event.name,
    matches.map((match) => match.term),
  );
  return eventItem(event, { route, name, detail: first && h("div", {}, elsewhere.map(explain)) });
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
 * @param {string} query
 * @returns {import("./route.js").View}
 */
export function resultsView(query) {
  const hits = search(query);
  const { total, chips } = matchingServices(query);
  const title = `${count(hits.length, "event")}${total > 0 ? ` and ${count(total, "service")}` : ""} for “${query}”`;
  const content = [
    h("h1", { class: "modest" }, title),
    total > 0 && h("p", { class: "chips" }, chips),
    hits.length > 0 && paged(hits, { size: 15 }, (page) => h("ol", { class: "items" }, page.map(result))),
    hits.length + total === 0 && empty("No name, topic, field, value or description has all of these words."),
  ];
  return { title, content };
}
