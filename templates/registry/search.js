// Takes a query, and gives the events that match it, best first, each with what matched.

import { currentOf, readDetails, registry, shapes } from "./data.js";

/** @import { Member, Message, Part, Version } from "./data.js" */
/**
 * @typedef {{plain: string, folded: string, within?: Term[]}} Term One word of a query, or the end of a path.
 *
 * @typedef {object} Match
 * @property {number} rank
 * @property {Term} term
 * @property {string} where
 * @property {string} text
 * @property {Version} [version]
 * @property {Part} [part]
 * @property {Trail} [trail]
 *
 * @typedef {{member: Member, next?: Trail, rank: number, depth: number, end: Member}} Trail From a shape down to a match in it.
 * @typedef {{event: Message, matches: Match[], worst: number, sum: number, depth: number}} Hit
 * @typedef {{where: string, text: string, plain: string, folded: string, version?: Version}} Label
 * @typedef {{shape: number, member: Member, folded: string, type: string, words: string}} Entry
 * @typedef {{shape: number, trail: Trail}} Start
 * @typedef {{term: Term, starts: Start[], matches: Map<Indexed, Match>}} Finding Where one term matches.
 */

/** The lower, the better. */
export const RANK = {
  wholeName: 0,
  endOfName: 1,
  name: 2,
  label: 3,
  wholeField: 4,
  field: 5,
  type: 6,
  value: 7,
  description: 8,
  fieldDescription: 9,
};
const MOST_TERMS = 8;
const MOST_RECENT_TERMS = 32;

/**
 * Without case and separators, so that `order_id` is `orderId`.
 * @param {string} text
 */
export function fold(text) {
  return text.toLowerCase().replace(/[\s_.:/-]+/g, "");
}

/**
 * @param {string} text
 * @returns {Term}
 */
export function termOf(text) {
  return { plain: text.toLowerCase(), folded: fold(text) || text };
}

/** @param {Message} event */
function indexEvent(event) {
  // The current version first, so that it wins a tie.
  const versions = [...new Set([currentOf(event), ...event.versions])];
  /** @type {Map<string, Label>} */
  const labels = new Map();
  for (const version of versions) {
    const numbered = [`v${/\d+/.exec(version.label)?.[0]}`, version.label].map((end) => `${event.name}.${end}`);
    const texts = { name: [...version.aliases, ...numbered], topic: version.topics, owner: [version.owner ?? ""] };
    for (const [where, all] of Object.entries(texts)) {
      for (const text of all) if (!labels.has(text)) labels.set(text, { where, text, ...termOf(text), version });
    }
  }
  const words = versions.map((version) => version.description.toLowerCase());
  return { event, folded: fold(event.name), labels: [...labels.values()], versions, words };
}

function buildIndex() {
  readDetails();
  /** @type {Entry[][]} For each shape, its members. */
  const entries = shapes.map(() => []);
  /** @type {Entry[][]} For each shape, the members that have it as their type. */
  const users = shapes.map(() => []);
  shapes.forEach(({ members }, shape) => {
    for (const member of members) {
      // The names of cases and items are the page's own words.
      const folded = member.role === "case" || member.role === "rest" ? "" : fold(member.name);
      // A type's own name has a capital, unlike `list of` or `object`.
      const type = member.shape === undefined ? "" : fold(/[\w.]*[A-Z][\w.]*/.exec(member.type ?? "")?.[0] ?? "");
      const entry = { shape, member, folded, type, words: member.description?.toLowerCase() ?? "" };
      entries[shape].push(entry);
      if (member.shape !== undefined) users[member.shape].push(entry);
    }
  });
  return { events: registry.events.map(indexEvent), entries, users };
}

/** @type {ReturnType<typeof buildIndex> | undefined} */
let builtIndex;

export function searchIndex() {
  builtIndex ??= buildIndex();
  return builtIndex;
}

/**
 * @param {Entry} entry
 * @param {Term} term
 */
function rankOfName({ member, folded, type }, term) {
  if (folded.includes(term.folded)) {
    if (member.role === "value") return RANK.value;
    return folded === term.folded ? RANK.wholeField : RANK.field;
  }
  return type.includes(term.folded) ? RANK.type : RANK.fieldDescription;
}

/**
 * The first of the members that match best. Descriptions are long, so they are read only if no name matches.
 * @param {Entry[]} members
 * @param {Term} term
 * @returns {Start | undefined}
 */
function bestMember(members, term) {
  let rank = RANK.fieldDescription;
  /** @type {Entry | undefined} */
  let best;
  for (const entry of members) {
    const own = rankOfName(entry, term);
    if (own >= rank) continue;
    rank = own;
    best = entry;
  }
  best ??= members.find(({ words }) => words.includes(term.plain));
  return best && { shape: best.shape, trail: { member: best.member, rank, depth: 0, end: best.member } };
}

/**
 * One step outwards, through a member whose type has the trail.
 * @param {Trail} next
 * @param {Entry} user
 * @returns {Start}
 */
function through(next, { shape, member }) {
  return { shape, trail: { member, rank: next.rank, depth: next.depth + 1, end: next.end, next } };
}

/**
 * The fields of this name that hold the matches, with any cases and items in between.
 * @param {Start[]} inner
 * @param {Term} name
 */
function within(inner, name) {
  const { users } = searchIndex();
  const [waiting, seen, named] = [[...inner], new Set(), /** @type {Start[]} */ ([])];
  for (const { shape, trail } of waiting) {
    if (seen.has(shape)) continue;
    seen.add(shape);
    for (const user of users[shape]) {
      if (user.member.role) waiting.push(through(trail, user));
      else if (user.folded === name.folded) named.push(through(trail, user));
    }
  }
  return named;
}

/**
 * For each shape, the way to its best match at any depth. Matches spread outwards, the best first, so each shape is
 * visited once however many events use it.
 * @param {Start[]} starts
 * @param {Term[]} outerNames
 */
function trailsFrom(starts, outerNames) {
  const { users } = searchIndex();
  /** @type {Start[][]} */
  const byRank = Object.values(RANK).map(() => []);
  for (const start of starts) byRank[start.trail.rank].push(start);
  /** @type {(Trail | undefined)[]} */
  const trails = new Array(users.length);
  for (const matching of byRank) {
    const reached = outerNames.reduceRight(within, matching);
    for (const { shape, trail } of reached) {
      if (trails[shape]) continue;
      trails[shape] = trail;
      for (const user of users[shape]) if (!trails[user.shape]) reached.push(through(trail, user));
    }
  }
  return trails;
}

/** @typedef {ReturnType<typeof indexEvent>} Indexed */

/**
 * @param {Indexed} indexed
 * @param {Term} term
 * @returns {Match | undefined}
 */
function matchName({ event, folded, labels }, term) {
  // `shop.OrderPlaced` folds to its event's name, but it is the message of one version.
  const spelledOut = labels.find(({ where, plain }) => where === "name" && plain === term.plain);
  if (folded.includes(term.folded) && !spelledOut) {
    const ending = folded.endsWith(term.folded) ? RANK.endOfName : RANK.name;
    return { rank: folded === term.folded ? RANK.wholeName : ending, term, where: "name", text: event.name };
  }
  const whole = spelledOut ?? labels.find((label) => label.folded === term.folded);
  const label = whole ?? labels.find((own) => own.folded.includes(term.folded));
  if (!label) return undefined;
  const { where, text, version } = label;
  return { rank: whole && where === "name" ? RANK.wholeName : RANK.label, term, where, text, version };
}

/**
 * @param {Indexed} indexed
 * @param {Term} term
 * @param {(Trail | undefined)[]} trails
 */
function matchContent({ versions, words }, term, trails) {
  /** @type {Match | undefined} */
  let best;
  versions.forEach((version, place) => {
    for (const part of version.parts) {
      const trail = part.root.shape === undefined ? undefined : trails[part.root.shape];
      if (trail && (!best || trail.rank < best.rank)) {
        const where = trail.rank === RANK.type ? "type" : trail.end.role === "value" ? "value" : "field";
        best = { rank: trail.rank, term, where, text: trail.end.description ?? "", version, part, trail };
      }
    }
    if (!term.within && (!best || RANK.description < best.rank) && words[place].includes(term.plain)) {
      best = { rank: RANK.description, term, where: "description", text: version.description, version };
    }
  });
  return best;
}

/** @type {Finding[]} The latest first. */
let recent = [];

/**
 * Each key repeats the words before it, and a word that grew by a key can only match where it did before.
 * @param {Term} term
 * @returns {Finding}
 */
function find(term) {
  const same = !term.within && recent.find((known) => known.term.plain === term.plain);
  if (same) return same;
  const { entries, events } = searchIndex();
  const shorter = recent.find(
    ({ term: { plain, folded } }) => term.plain.includes(plain) && term.folded.includes(folded),
  );
  const candidates = shorter?.starts.map(({ shape }) => entries[shape]) ?? entries;
  const starts = candidates.map((members) => bestMember(members, term)).filter((start) => start !== undefined);
  const trails = trailsFrom(starts, term.within ?? []);
  /** @type {Finding} */
  const finding = { term, starts, matches: new Map() };
  for (const indexed of shorter?.matches.keys() ?? events) {
    const match = (term.within ? undefined : matchName(indexed, term)) ?? matchContent(indexed, term, trails);
    if (match) finding.matches.set(indexed, match);
  }
  if (!term.within) recent = [finding, ...recent.slice(0, MOST_RECENT_TERMS - 1)];
  return finding;
}

/**
 * The events that match every term.
 * @param {Term[]} terms
 * @returns {Hit[]}
 */
function hitsOfAll(terms) {
  const findings = terms.map(find);
  /** @type {Hit[]} */
  const hits = [];
  for (const indexed of findings[0].matches.keys()) {
    const matches = findings.map((finding) => finding.matches.get(indexed)).filter((match) => match !== undefined);
    if (matches.length === terms.length) hits.push(hitOf(indexed.event, matches));
  }
  return hits;
}

/**
 * @param {Message} event
 * @param {Match[]} matches
 */
function hitOf(event, matches) {
  const hit = { event, matches, worst: 0, sum: 0, depth: 0 };
  for (const { rank, trail } of matches) {
    hit.worst = Math.max(hit.worst, rank);
    hit.sum += rank;
    hit.depth = Math.max(hit.depth, trail?.depth ?? 0);
  }
  return hit;
}

/** @type {(a: Hit, b: Hit) => number} */
const better = (a, b) =>
  a.worst - b.worst || a.sum - b.sum || a.depth - b.depth || a.event.name.length - b.event.name.length;

/**
 * The pages write a header as `headers.tenant`, and no field has that first name.
 * @param {Term[]} pieces
 */
function hitsOfPath(pieces) {
  const outer = pieces.slice(0, -1);
  const last = pieces[pieces.length - 1];
  const hits = hitsOfAll([{ ...last, within: outer }]);
  return hits.length === 0 && outer[0].plain === "headers" ? hitsOfAll([{ ...last, within: outer.slice(1) }]) : hits;
}

/**
 * `order id` is also tried as one word. If `total.amount` finds nothing as one, it is tried as a path, then as two.
 * @param {string} query
 */
export function search(query) {
  /** @param {RegExp} separator */
  const termsBy = (separator) => query.split(separator).filter(Boolean).slice(0, MOST_TERMS).map(termOf);
  const terms = termsBy(/\s+/);
  if (terms.length === 0) return [];
  let hits = hitsOfAll(terms);
  if (terms.length > 1) hits = hits.concat(hitsOfAll([termOf(query.trim())]));
  const pieces = termsBy(/[\s.[\]]+/);
  for (const attempt of pieces.length > terms.length ? [hitsOfPath, hitsOfAll] : []) {
    if (hits.length === 0) hits = attempt(pieces);
  }
  const listed = new Set();
  return hits.sort(better).filter(({ event }) => !listed.has(event) && listed.add(event));
}
