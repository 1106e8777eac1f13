// Takes a term, and gives for each shape the way down to the member that matches it best, at any depth.

import { once, readDetails, shapes } from "./data.js";
import { fold, Haystack, joined, RANK } from "./terms.js";

/** @import { Member } from "./data.js" */
/** @import { Term } from "./terms.js" */
/**
 * @typedef {object} Trail Its last step is the shape that holds the match.
 * @property {number} shape
 * @property {number} rank
 * @property {number} depth
 * @property {Trail | undefined} next
 * @property {Member | undefined} member What leads to the next step, where it is not the first member that does.
 */

/**
 * The names of cases and items are the page's own words.
 * @param {Member} member
 */
const fieldName = (member) => (member.role ? "" : fold(member.name));

/** @param {Member} member */
const valueName = (member) => (member.role === "value" ? fold(member.name) : "");

/**
 * A type's own name has a capital, unlike `list of` or `object`.
 * @param {Member} member
 */
const typeName = ({ shape, type = "" }) => (shape === undefined ? "" : fold(/[\w.]*[A-Z][\w.]*/.exec(type)?.[0] ?? ""));

/** @param {Member} member */
const descriptionOf = (member) => member.description?.toLowerCase() ?? "";

/** Everything in it goes by the shape's id. */
export const shapeIndex = once(() => {
  readDetails();
  /** @param {(member: Member) => string} textOf */
  const texts = (textOf) => shapes.map(({ members }) => joined(members.map(textOf).filter(Boolean)));
  const inner = shapes.map(({ members }) => [...new Set(members.flatMap((member) => member.shape ?? []))]);
  /** @type {number[][]} */
  const outer = shapes.map(() => []);
  for (const [holder, held] of inner.entries()) for (const shape of held) outer[shape].push(holder);
  const [fields, types, values] = [fieldName, typeName, valueName].map((textOf) => new Haystack(texts(textOf)));
  /** The latest word that the shape's descriptions were found to lack. */
  const absentWords = shapes.map(() => "");
  return { fields, types, values, descriptions: texts(descriptionOf), absentWords, inner, outer };
});

/**
 * One step outwards.
 * @param {Trail} next
 * @param {number} shape
 * @param {Member} [member]
 * @returns {Trail}
 */
function through(next, shape, member) {
  return { shape, rank: next.rank, depth: next.depth + 1, next, member };
}

/**
 * The fields of this name that hold the matches, with any cases and items in between.
 * @param {Trail[]} matches
 * @param {Term} name
 */
function within(matches, name) {
  const { outer } = shapeIndex();
  const [waiting, seen, named] = [[...matches], new Set(), /** @type {Trail[]} */ ([])];
  for (const trail of waiting) {
    if (seen.has(trail.shape)) continue;
    seen.add(trail.shape);
    for (const holder of outer[trail.shape]) {
      for (const member of shapes[holder].members.filter((own) => own.shape === trail.shape)) {
        if (member.role) waiting.push(through(trail, holder, member));
        else if (fold(member.name) === name.folded) named.push(through(trail, holder, member));
      }
    }
  }
  return named;
}

/**
 * Matches spread outwards, so each shape is visited once however many others use it.
 * @param {[rank: number, holders: number[]][]} matches the best first
 * @param {Term} term
 */
function spread(matches, term) {
  const { outer } = shapeIndex();
  /** @type {(Trail | undefined)[]} */
  const trails = new Array(shapes.length);
  for (const [rank, holders] of matches) {
    /** @type {Trail[]} */
    const ends = holders.map((shape) => ({ shape, rank, depth: 0, next: undefined, member: undefined }));
    const waiting = (term.within ?? []).reduceRight(within, ends);
    for (const trail of waiting) {
      if (trails[trail.shape]) continue;
      trails[trail.shape] = trail;
      for (const holder of outer[trail.shape]) if (!trails[holder]) waiting.push(through(trail, holder));
    }
  }
  return trails;
}

/**
 * By id, the trails to the fields, types and values that have the term in their name.
 * @param {Term} term
 */
export function trailsToNames(term) {
  const { fields, types, values } = shapeIndex();
  const withField = fields.find(term.folded);
  return spread(
    [
      [RANK.wholeField, withField.filter((shape) => fields.textAt(shape).includes(term.whole))],
      [RANK.field, withField],
      [RANK.type, types.find(term.folded)],
      [RANK.value, values.find(term.folded)],
    ],
    term,
  );
}

/**
 * By id, the trails to the members that have the term in their description. Descriptions are long, so only those
 * inside the roots are read, and none that lacked the word before it grew by a key.
 * @param {Term} term
 * @param {number[]} roots
 */
export function trailsToDescriptions(term, roots) {
  const { descriptions, absentWords, inner } = shapeIndex();
  const [waiting, isSeen, holders] = [[...roots], new Uint8Array(shapes.length), /** @type {number[]} */ ([])];
  for (const shape of waiting) {
    if (isSeen[shape]) continue;
    isSeen[shape] = 1;
    for (const held of inner[shape]) waiting.push(held);
    if (absentWords[shape] !== "" && term.plain.includes(absentWords[shape])) continue;
    if (descriptions[shape].includes(term.plain)) holders.push(shape);
    else absentWords[shape] = term.plain;
  }
  // A tie between two matches must not depend on which other roots there are.
  return spread([[RANK.fieldDescription, holders.sort((a, b) => a - b)]], term);
}

/**
 * The members on the trail, from the outermost to the one that matches.
 * @param {Trail} trail
 * @param {Term} term
 */
export function membersOn(trail, { plain, folded }) {
  /** @type {(member: Member, step: Trail) => boolean} */
  const isOnTrail = (member, { next, rank }) => {
    if (next) return member.shape === next.shape;
    if (rank === RANK.wholeField) return fieldName(member) === folded;
    if (rank === RANK.field) return fieldName(member).includes(folded);
    if (rank === RANK.type) return typeName(member).includes(folded);
    if (rank === RANK.value) return valueName(member).includes(folded);
    return descriptionOf(member).includes(plain);
  };
  const steps = [trail];
  for (const { next } of steps) if (next) steps.push(next);
  return steps.flatMap((step) => step.member ?? shapes[step.shape].members.find((own) => isOnTrail(own, step)) ?? []);
}
