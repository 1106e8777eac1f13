// A payload as a tree of rows. Types are shared and may hold themselves, so a row gets its children when asked.

import { shapeOf, shapes } from "./data.js";
import { advance, namesIn } from "./paths.js";

/** @import { Member } from "./data.js" */
/** @typedef {{member: Member, parent?: Row, depth: number, isOpen: boolean, children?: Row[]}} Row */

/** Shared types can make the paths countless. Past so many rows, a search enters each further type only once. */
const MOST_SEARCHED = 5000;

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
    const fits = inside > 0 && rows.length + inside <= most;
    row.isOpen = fits && isWanted(row.member) && !repeats(row);
    if (row.isOpen) rows.push(...childrenOf(row));
  }
}

/** @param {Member[]} way */
export function pathOf(way) {
  return way.map((member) => member.name).join(".");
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
 * The nearest field at a path as consumers write it, which leaves out the cases and items on the way.
 * @param {Row} root
 * @param {string} path
 */
function fieldAt(root, path) {
  const names = namesIn(path);
  const [waiting, seen] = [[{ row: root, matched: 0 }], new Set()];
  for (const { row, matched } of names.length > 0 ? waiting : []) {
    if (seen.has(`${row.member.shape} ${matched}`)) continue;
    seen.add(`${row.member.shape} ${matched}`);
    for (const child of childrenOf(row)) {
      if (advance(names, [matched], { ...child.member, through: "", step: "" }).includes(names.length)) return child;
      const onward = advance(names, [matched], child.member).filter((count) => count < names.length);
      for (const count of onward) waiting.push({ row: child, matched: count });
    }
  }
  return undefined;
}

/**
 * The row at a path of either kind.
 * @param {Row} root
 * @param {string} path
 */
export function locate(root, path) {
  return rowAt(root, path) ?? fieldAt(root, path);
}

/** @param {Row} row */
export function reveal(row) {
  for (let outer = row.parent; outer; outer = outer.parent) outer.isOpen = true;
}

/**
 * The shapes inside the root that have such a member at any depth.
 * @param {Row} root
 * @param {(member: Member) => boolean} isWanted
 */
function shapesLeadingTo(root, isWanted) {
  /** @type {Map<number, number[]>} */
  const holders = new Map(root.member.shape === undefined ? [] : [[root.member.shape, []]]);
  for (const id of holders.keys()) {
    for (const { shape } of shapes[id].members) {
      if (shape !== undefined && !holders.has(shape)) holders.set(shape, []);
      if (shape !== undefined) holders.get(shape)?.push(id);
    }
  }
  const leading = new Set([...holders.keys()].filter((id) => shapes[id].members.some(isWanted)));
  for (const id of leading) for (const holder of holders.get(id) ?? []) leading.add(holder);
  return leading;
}

/**
 * The wanted rows at any depth, nearest first. A type is searched at each of its uses, but not inside itself.
 * @param {Row} root
 * @param {(member: Member) => boolean} isWanted
 * @returns {{rows: Row[], isWhole: boolean}}
 */
export function findRows(root, isWanted) {
  const leading = shapesLeadingTo(root, isWanted);
  const [rows, searched] = [[...childrenOf(root)], new Set()];
  let isWhole = true;
  for (const row of rows) {
    const { shape } = row.member;
    if (shape === undefined || !leading.has(shape) || repeats(row)) continue;
    if (searched.has(shape) && rows.length > MOST_SEARCHED) {
      isWhole = false;
      continue;
    }
    searched.add(shape);
    for (const child of childrenOf(row)) rows.push(child);
  }
  return { rows: rows.filter((row) => isWanted(row.member)), isWhole };
}
