// Takes a query, and gives the events that match it, best first, each with what matched.

import { currentOf, once, readDetails, registry } from "./data.js";
import { fold, joined, RANK, termOf } from "./terms.js";
import { trailsToDescriptions, trailsToNames } from "./trails.js";

/** @import { Message, Part, Version } from "./data.js" */
/** @import { Term } from "./terms.js" */
/** @import { Trail } from "./trails.js" */
/**
 * @typedef {{where: string, text: string, plain: string, folded: string, version: Version}} Label
 *   Another name of an event, a topic or an owner.
 *
 * @typedef {object} Match Without a version, it is in the event's name.
 * @property {number} rank
 * @property {Term} term
 * @property {Version} [version]
 * @property {Label} [label]
 * @property {Part} [part]
 * @property {Trail} [trail]
 *
 * @typedef {{event: Message, matches: Match[], worst: number, sum: number, depth: number}} Hit
 * @typedef {ReturnType<typeof indexEvent>} Indexed
 * @typedef {{terms: Term[], matches: Map<Indexed, Match>[], events: Indexed[]}} Finding
 *   The matches of each term, and the events that have them all.
 */

const MOST_TERMS = 8;
const MOST_RECENT_SEARCHES = 32;

/** @param {Message} event */
function indexEvent(event) {
  // The current version first, so that it wins a tie.
  const versions = [...new Set([currentOf(event), ...event.versions])];
  /** @type {Map<string, Label>} */
  const byText = new Map();
  for (const version of versions) {
    const numbered = [`v${/\d+/.exec(version.label)?.[0]}`, version.label].map((end) => `${event.name}.${end}`);
    const texts = { name: [...version.aliases, ...numbered], topic: version.topics, owner: [version.owner ?? ""] };
    for (const [where, all] of Object.entries(texts)) {
      for (const text of all) if (!byText.has(text)) byText.set(text, { where, text, ...termOf(text), version });
    }
  }
  const labels = [...byText.values()];
  const roots = versions.flatMap((version) =>
    version.parts.flatMap((part) => (part.root.shape === undefined ? [] : { shape: part.root.shape, version, part })),
  );
  return {
    event,
    roots,
    folded: fold(event.name),
    labels,
    allLabels: joined(labels.map((label) => label.folded)),
    versions,
    descriptions: versions.map((version) => version.description.toLowerCase()),
  };
}

export const eventIndex = once(() => {
  readDetails();
  return registry.events.map(indexEvent);
});

/**
 * @param {Indexed} indexed
 * @param {Term} term
 * @returns {Match | undefined}
 */
function matchName({ folded, labels, allLabels }, term) {
  // `shop.OrderPlaced` folds to its event's name, but it is the message of one version.
  const hasWholeLabel = allLabels.includes(term.whole);
  const spelledOut = hasWholeLabel
    ? labels.find(({ where, plain }) => where === "name" && plain === term.plain)
    : undefined;
  if (!spelledOut && folded.includes(term.folded)) {
    const ending = folded.endsWith(term.folded) ? RANK.endOfName : RANK.name;
    return { rank: folded === term.folded ? RANK.wholeName : ending, term };
  }
  if (!allLabels.includes(term.folded)) return undefined;
  const whole = spelledOut ?? labels.find((label) => label.folded === term.folded);
  const label = whole ?? labels.find((own) => own.folded.includes(term.folded));
  return { rank: whole?.where === "name" ? RANK.wholeName : RANK.label, term, version: label?.version, label };
}

/**
 * @param {Indexed} indexed
 * @param {Term} term
 * @returns {Match | undefined}
 */
function matchDescription({ versions, descriptions }, term) {
  const place = descriptions.findIndex((description) => description.includes(term.plain));
  return place < 0 ? undefined : { rank: RANK.description, term, version: versions[place] };
}

/**
 * @param {Indexed} indexed
 * @param {Term} term
 * @param {(Trail | undefined)[]} trails
 */
function matchMember({ roots }, term, trails) {
  /** @type {Match | undefined} */
  let best;
  for (const { shape, version, part } of roots) {
    const trail = trails[shape];
    if (trail && (!best || trail.rank < best.rank)) best = { rank: trail.rank, term, version, part, trail };
  }
  return best;
}

/**
 * Each event's best match. A worse kind of match is looked for only in the events that have no better one.
 * @param {Indexed[]} events
 * @param {Term} term
 */
function bestMatches(events, term) {
  /** @type {Map<Indexed, Match>} */
  const found = new Map();
  let rest = events;
  /** @param {(indexed: Indexed) => Match | undefined} matchOf */
  const take = (matchOf) => {
    rest = rest.filter((indexed) => {
      const match = matchOf(indexed);
      if (match) found.set(indexed, match);
      return !match;
    });
  };
  if (!term.within) take((indexed) => matchName(indexed, term));
  const toNames = rest.length > 0 ? trailsToNames(term) : [];
  take((indexed) => matchMember(indexed, term, toNames));
  if (!term.within) take((indexed) => matchDescription(indexed, term));
  const roots = rest.flatMap((indexed) => indexed.roots.map((root) => root.shape));
  const toDescriptions = trailsToDescriptions(term, roots);
  take((indexed) => matchMember(indexed, term, toDescriptions));
  return found;
}

/** @type {Finding[]} The latest first. */
let recent = [];

/**
 * The earlier search that leaves the least to do. A query that grew by a key can only match where it did before.
 * @param {Term[]} terms
 */
function narrowest(terms) {
  /** @param {Term} old */
  const isKept = (old) => terms.some(({ plain, folded }) => plain.includes(old.plain) && folded.includes(old.folded));
  /** @type {Finding} */
  let best = { terms: [], matches: [], events: eventIndex() };
  for (const known of recent) if (known.events.length < best.events.length && known.terms.every(isKept)) best = known;
  return best;
}

/**
 * The events that match every term.
 * @param {Term[]} terms
 */
function hitsOfAll(terms) {
  const earlier = narrowest(terms);
  let { events } = earlier;
  const matches = terms.map((term) => {
    const same = earlier.terms.findIndex(({ plain }) => plain === term.plain && !term.within);
    const found = same < 0 ? bestMatches(events, term) : earlier.matches[same];
    events = events.filter((indexed) => found.has(indexed));
    return found;
  });
  // A path leaves out the events where its last name stands elsewhere.
  if (!terms[0].within) recent = [{ terms, matches, events }, ...recent.slice(0, MOST_RECENT_SEARCHES - 1)];
  /** @param {Indexed} indexed */
  const matchesOf = (indexed) => matches.map((found) => /** @type {Match} */ (found.get(indexed)));
  return events.map((indexed) => hitOf(indexed.event, matchesOf(indexed)));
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
 * `order id` is also tried as one word. `total.amount` is tried as one word and as a path, and else as two words.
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
  if (pieces.length > terms.length) {
    hits = hitsOfPath(pieces).concat(hits);
    if (hits.length === 0) hits = hitsOfAll(pieces);
  }
  const listed = new Set();
  return hits.sort(better).filter(({ event }) => !listed.has(event) && listed.add(event));
}
