// The table of a payload's fields, whose nested types open.

import { registry, shapeOf } from "./data.js";
import { h, redraw } from "./dom.js";
import { namesIn, overlaps } from "./paths.js";
import { marked } from "./results.js";
import { currentRoute, href, link } from "./route.js";
import { fold, termOf } from "./terms.js";
import { findRows, isEnum, locate, openRows, openUpTo, pathOf, repeats, reveal, rootRow, wayTo } from "./tree.js";
import { badge, empty, grouped, notice, paged, prose, someOf, table } from "./widgets.js";

/** @import { Member, Part, Party } from "./data.js" */
/** @import { Row } from "./tree.js" */

const ROWS_ON_A_PAGE = 75;
const ROWS_AT_FIRST = 30;
const ROWS_WHEN_ALL_OPEN = 3000;
const MOST_VALUE_CHIPS = 8;
/** So many levels on one page are indented in full. More of them share the same room. */
const FULL_INDENTS = 16;
/** With more levels, the names get a wider column. */
const SHALLOW = 6;

/** @type {WeakMap<Part, Row>} What a reader has opened is still open when they come back. */
const trees = new WeakMap();

/** @param {Part} part */
function treeOf(part) {
  const root = trees.get(part) ?? rootRow(part.root);
  if (!trees.has(part)) openUpTo(root, ROWS_AT_FIRST, (member) => !isEnum(member));
  trees.set(part, root);
  return root;
}

/** @param {Member} member */
function answerFor(member) {
  return member.role
    ? undefined
    : registry.answers.find(({ presence }) => presence === (member.presence ?? "optional"));
}

/** @param {Row[]} rows */
function legend(rows) {
  const given = new Set(rows.map((row) => answerFor(row.member)));
  const unclear = registry.answers.filter((answer) => given.has(answer) && answer.meaning !== "");
  return unclear.map(({ word, presence, meaning }) => h("p", { class: "legend" }, badge(word, presence), " ", meaning));
}

/**
 * Whether it has more inside than its own row shows.
 * @param {Member} member
 */
function canOpen(member) {
  const inside = shapeOf(member)?.members ?? [];
  return (
    inside.length > MOST_VALUE_CHIPS || inside.some((own) => own.role !== "value" || own.description || own.deprecation)
  );
}

/** @param {Member} member */
function valueChips(member) {
  const values = shapeOf(member)?.members ?? [];
  const chips = values
    .slice(0, MOST_VALUE_CHIPS)
    .map(({ name, deprecation }) => h("code", { class: deprecation ? "struck" : "" }, name));
  const more = values.length - chips.length;
  return chips.length > 0 && h("p", { class: "values" }, "one of ", chips, more > 0 && `and ${grouped(more)} more`);
}

/** @param {Member} member */
function deprecationNote({ deprecation }) {
  if (!deprecation) return undefined;
  const { sunset, successor } = deprecation;
  const parts = ["Deprecated", sunset && `goes on ${sunset}`, successor && `replaced by \`${successor}\``];
  return h("p", { class: "warning" }, prose(parts.filter(Boolean).join(", ")));
}

/** @param {Member} member */
function rulesOf(member) {
  const rules = [...(member.rules ?? []), ...(shapeOf(member)?.rules ?? [])];
  return rules.length > 0 && h("p", { class: "rules" }, prose(rules.join(" · ")));
}

/**
 * The row that a path names. A header's path may start with `headers.`.
 * @param {Part} part
 * @param {string} path
 */
export function rowIn(part, path) {
  const prefix = `${part.title.toLowerCase()}.`;
  const inside = part.title !== "Payload" && path.startsWith(prefix) && locate(treeOf(part), path.slice(prefix.length));
  return inside || locate(treeOf(part), path);
}

/**
 * Tells which services read a row's field: it, a part of it, or something around it.
 * @param {Part} part
 * @param {Party[]} readers
 * @returns {(row: Row) => string[]}
 */
function readersByRow(part, readers) {
  const paths = readers.map(({ fields = [] }) => (fields === "all" ? [[]] : fields.map(namesIn)));
  const start = { ...part.root, name: part.title === "Payload" ? "" : part.title };
  return (row) => {
    const way = [start, ...wayTo(row)];
    const reading = readers.filter((_, place) => paths[place].some((names) => overlaps(names, way)));
    return [...new Set(reading.map(({ service }) => service))];
  };
}

/** @param {Party[]} readers */
function silentReaders(readers) {
  const speaking = new Set(readers.filter(({ fields }) => fields !== undefined).map(({ service }) => service));
  const silent = readers.map(({ service }) => service).filter((service) => !speaking.has(service));
  const words = `Any field may be read by ${someOf(silent, 5)}: nothing says which they read.`;
  return silent.length > 0 && h("p", { class: "legend" }, words);
}

/**
 * The rows that have the text in their name, or at the end of their path.
 * @param {Part} part
 * @param {string} text
 */
function rowsFound(part, text) {
  const { folded } = termOf(text);
  const [last = folded, ...outer] = namesIn(text).reverse();
  /** @param {Member} member */
  const hasName = (member) => fold(member.name).includes(folded);
  /** @param {Member} member */
  const mayEndPath = (member) => outer.length > 0 && !member.role && namesIn(member.name).join("").includes(last);
  /** @param {Row} row */
  const endsPath = (row) => {
    const around = wayTo(row)
      .slice(0, -1)
      .filter((member) => !member.role);
    const names = namesIn(`${part.title}.${pathOf(around)}`).reverse();
    return outer.every((name, place) => names[place] === name);
  };
  const { rows, isWhole } = findRows(treeOf(part), (member) => hasName(member) || mayEndPath(member));
  const exact = rowIn(part, text) ?? [];
  return { rows: [...new Set([exact, rows.filter((row) => hasName(row.member) || endsPath(row))].flat())], isWhole };
}

/**
 * Each level keeps an indent of its own, however deep the page's rows lie.
 * @param {HTMLTableElement} drawn
 * @param {Row[]} rows
 */
function indent(drawn, rows) {
  const depths = rows.map((row) => row.depth);
  const start = Math.max(0, Math.min(...depths) - 1);
  const levels = Math.max(...depths) - start;
  drawn.classList.toggle("deep", levels > SHALLOW);
  drawn.style.setProperty("--scale", String(Math.min(1, FULL_INDENTS / levels)));
  for (const [place, depth] of depths.entries()) {
    drawn.tBodies[0].rows[place].style.setProperty("--depth", String(depth - start));
  }
}

/**
 * @param {Row} row
 * @param {(row: Row) => string[]} readers
 */
function cellsAfterName(row, readers) {
  const { member } = row;
  const answer = answerFor(member);
  const description = member.description ?? shapeOf(member)?.description;
  const readBy = member.role ? [] : readers(row);
  const isRecursive = member.shape !== undefined && repeats(row);
  return [
    member.type && [h("code", { class: "type" }, member.type), " ", isRecursive && badge("recursive")],
    answer && badge(answer.word, answer.presence),
    [
      deprecationNote(member),
      description && h("p", { class: "prose" }, prose(description)),
      !row.isOpen && isEnum(member) && valueChips(member),
      rulesOf(member),
      readBy.length > 0 && h("p", { class: "rules" }, `read by ${someOf(readBy, 5)}`),
    ],
  ];
}

/**
 * @param {Row} row
 * @param {string} key
 * @param {() => void} draw
 */
function nameInTree(row, key, draw) {
  const { member } = row;
  const classes = `field ${member.role ?? ""} ${member.deprecation ? "struck" : ""}`;
  if (!canOpen(member)) return h("span", { class: classes }, member.name);
  const button = h("button", { class: classes, "aria-expanded": String(row.isOpen), "data-key": key }, member.name);
  button.addEventListener("click", () => {
    row.isOpen = !row.isOpen;
    draw();
  });
  return button;
}

/**
 * @param {Row} row
 * @param {string} wanted
 */
function nameAsFound(row, wanted) {
  const path = pathOf(wayTo(row));
  const route = { ...currentRoute(), find: undefined, page: undefined, field: path };
  const lead = path.slice(0, path.length - row.member.name.length);
  return link(
    route,
    { class: "field" },
    lead,
    marked(row.member.name, [wanted, namesIn(wanted).at(-1) ?? wanted].map(termOf)),
  );
}

/**
 * @param {Row} root
 * @param {() => void} draw
 */
function toolbar(root, draw) {
  const find = h("input", { type: "search", placeholder: "Find a field", "aria-label": "Find a field" });
  find.value = currentRoute().find ?? "";
  find.addEventListener("input", () => {
    const route = { ...currentRoute(), find: find.value || undefined, page: undefined, field: undefined };
    history.replaceState(history.state, "", href(route));
    draw();
  });
  /** @type {(label: string, most: number) => HTMLElement} */
  const opener = (label, most) => {
    const button = h("button", { class: "button" }, label);
    button.addEventListener("click", () => {
      openUpTo(root, most, canOpen);
      draw();
    });
    return button;
  };
  const isNested = shapeOf(root.member)?.members.some(canOpen);
  return h(
    "div",
    { class: "toolbar" },
    find,
    isNested && [opener("Open all", ROWS_WHEN_ALL_OPEN), opener("Close all", 0)],
  );
}

/**
 * @param {Part} part
 * @param {Party[]} readers those of this version's major
 */
export function fieldsPanel(part, readers) {
  const root = treeOf(part);
  const field = currentRoute().field;
  const target = field === undefined ? undefined : rowIn(part, field);
  if (target) reveal(target);
  const named = readersByRow(part, readers);
  const holder = h("div", { class: "fields" });
  let showing = target ? openRows(root).indexOf(target) : 0;

  function draw() {
    const wanted = currentRoute().find;
    const { rows, isWhole } = wanted ? rowsFound(part, wanted) : { rows: openRows(root), isWhole: true };
    if (wanted) showing = 0;
    /** @param {Row[]} page */
    const drawPage = (page) => {
      /** @type {(row: Row, place: number) => import("./dom.js").Child[]} */
      const cells = (row, place) => [
        wanted ? nameAsFound(row, wanted) : nameInTree(row, `row ${place}`, draw),
        ...cellsAfterName(row, named),
      ];
      const drawn = table(["Field", "Type", "Required", "Meaning"], page.map(cells));
      if (target) drawn.tBodies[0].rows[page.indexOf(target)]?.classList.add("target");
      if (!wanted) indent(drawn, page);
      return h("div", {}, drawn, legend(page), silentReaders(readers));
    };
    redraw(
      holder,
      !isWhole && notice("Its types are used in too many places to list them all. A whole path finds any field."),
      rows.length > 0 ? paged(rows, { size: ROWS_ON_A_PAGE, showing }, drawPage) : empty("No field has such a name."),
    );
  }

  const whole = h("div", { class: "whole" }, h("code", { class: "type" }, part.root.type), rulesOf(part.root));
  if (!shapeOf(part.root)?.members.length) return [whole, empty("It has no named fields.")];
  draw();
  return [h("div", { class: "panel-head" }, whole, toolbar(root, draw)), holder];
}
