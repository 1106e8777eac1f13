// A payload as a tree of rows. Types are shared and may hold themselves, so a row gets its children when asked.

import { shapeOf } from "./data.js";

/** @import { Member } from "./data.js" */
/** @typedef {{member: Member, parent?: Row, depth: number, isOpen: boolean, children?: Row[]}} Row */

/** Rows open by themselves down to this depth. */
const DEEPEST_OPENED = 12;

/**
 * @param {Member} member
 * @returns {Row}
 */
export function rootRow(member) {
  return { member, depth: -1, isOpen: true };
}

/** @param {Row} row */
function childrenOf(row) {
  const members = shapeOf(row.member)?.members ?? [];
  row.children ??= members.map((member) => ({ member, parent: row, depth: row.depth + 1, isOpen: false }));
  return row.children;
}

/**
 * From the payload's own field down to the row.
 * @param {Row} row
 */
export function wayTo(row) {
  const way = [];
  for (let step = row; step.parent; step = step.parent) way.push(step.member);
  return way.reverse();
}

/**
 * Whether the row has the type of one around it.
 * @param {Row} row
 */
export function repeats(row) {
  for (let outer = row.parent; outer; outer = outer.parent) {
    if (outer.member.shape === row.member.shape) return true;
  }
  return false;
}

/** @param {Member} member */
export function isEnum(member) {
  return shapeOf(member)?.members.every((own) => own.role === "value") ?? false;
}

/**
 * In the order in which they stand.
 * @param {Row} root
 */
export function openRows(root) {
  const rows = [];
  const waiting = childrenOf(root).toReversed();
  for (let row = waiting.pop(); row; row = waiting.pop()) {
    rows.push(row);
    if (row.isOpen) for (const child of childrenOf(row).toReversed()) waiting.push(child);
  }
  return rows;
}

/**
 * Opens the outer rows first, while no more than `most` rows come into sight, and closes the others.
 * @param {Row} root
 * @param {number} most
 * @param {(member: Member) => boolean} isWanted
 */
export function openUpTo(root, most, isWanted) {
  const rows = [...childrenOf(root)];
  for (const row of rows) {
    const inside = shapeOf(row.member)?.members.length ?? 0;
    const fits = inside > 0 && rows.length + inside <= most && row.depth < DEEPEST_OPENED;
    row.isOpen = fits && isWanted(row.member) && !repeats(row);
    if (row.isOpen) rows.push(...childrenOf(row));
  }
}

/** @param {Member[]} way */
export function pathOf(way) {
  return way.map((member) => member.name).join(".");
}

/**
 * The path that consumers and migrations know a field by, which leaves out the cases and items on the way.
 * @param {Row} row
 */
export function fieldPathOf(row) {
  return pathOf(wayTo(row).filter((member) => !member.role));
}

/**
 * A name may have dots of its own, so the longest that fits is taken.
 * @param {Row} root
 * @param {string} path
 */
function rowAt(root, path) {
  for (let row = root, rest = path; ; ) {
    const exact = childrenOf(row).find((child) => child.member.name === rest);
    if (exact) return exact;
    const leading = childrenOf(row).filter((child) => rest.startsWith(`${child.member.name}.`));
    if (leading.length === 0) return undefined;
    row = leading.reduce((a, b) => (b.member.name.length > a.member.name.length ? b : a));
    rest = rest.slice(row.member.name.length + 1);
  }
}

/**
 * Opens the way to a path of either kind, and gives its row.
 * @param {Row} root
 * @param {string} path
 */
export function reveal(root, path) {
  const found =
    rowAt(root, path) ?? findRows(root, ({ name }) => path.endsWith(name)).find((row) => fieldPathOf(row) === path);
  for (let outer = found?.parent; outer; outer = outer.parent) outer.isOpen = true;
  return found;
}

/**
 * The rows at any depth that are `wanted`, nearest first. A type that is used twice is searched once.
 * @param {Row} root
 * @param {(member: Member) => boolean} wanted
 */
export function findRows(root, wanted) {
  const searched = new Set([root.member.shape]);
  const rows = [...childrenOf(root)];
  for (const row of rows) {
    if (searched.has(row.member.shape)) continue;
    searched.add(row.member.shape);
    for (const child of childrenOf(row)) rows.push(child);
  }
  return rows.filter((row) => wanted(row.member));
}
