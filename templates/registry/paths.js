// The paths that consumers and migrations know a field by. src/model/field_path.rs reads them in the same way.

/** @import { Member } from "./data.js" */

/**
 * `lines[].unitPrice` and `lines.unit_price` have the same names.
 * @param {string} path
 */
export function namesIn(path) {
  const pieces = path.toLowerCase().split(/\.|\[[\d*]*\]/);
  return pieces.map((piece) => piece.replace(/[^\p{L}\p{N}$]/gu, "")).filter(Boolean);
}

/**
 * A way that has matched so many of a path's names goes on into a member. Gives each number that it may then have
 * matched, and none if it has left the path.
 * @param {string[]} names
 * @param {number[]} counts
 * @param {Member} member
 */
export function advance(names, counts, { name, role, step = "", through = "" }) {
  let matched = counts;
  for (const own of role ? [] : namesIn(name)) {
    matched = matched.flatMap((count) => (count === names.length ? count : names[count] === own ? count + 1 : []));
  }
  // A consumer may name a map's key, or leave it out.
  for (const _ of (step + through).matchAll(/\*/g)) {
    matched = [...new Set(matched.flatMap((count) => (count < names.length ? [count, count + 1] : count)))];
  }
  return matched;
}

/**
 * Whether the field at the end of the way is the path's own, or lies inside it or around it.
 * @param {string[]} names
 * @param {Member[]} way
 */
export function overlaps(names, way) {
  return way.reduce((counts, member) => advance(names, counts, member), [0]).length > 0;
}
