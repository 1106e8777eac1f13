// The table of a payload's fields, whose nested types open.

import { registry, shapeOf } from "./data.js";
import { h, redraw } from "./dom.js";
import { marked } from "./results.js";
import { currentRoute, href, link } from "./route.js";
import { fold, termOf } from "./terms.js";
import { fieldPathOf, findRows, isEnum, openRows, openUpTo, pathOf, repeats, reveal, rootRow, wayTo } from "./tree.js";
import { badge, empty, grouped, paged, prose, someOf, table } from "./widgets.js";

/** @import { Member, Part, Party } from "./data.js" */
/** @import { Row } from "./tree.js" */

const ROWS_ON_A_PAGE = 75;
const ROWS_AT_FIRST = 30;
const ROWS_WHEN_ALL_OPEN = 3000;
const MOST_VALUE_CHIPS = 8;
const DEEPEST_INDENT = 8;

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
 * A consumer may write `lines[].unitPrice` for `lines.unit_price`.
 * @param {string} path
 */
function pathKey(path) {
  return path
    .split(/\.\*?|\[[\d*]*\]/)
    .map(fold)
    .filter(Boolean)
    .join(".");
}

/**
 * The services that name each field, by its path.
 * @param {Party[]} readers
 */
function readersByField(readers) {
  /** @type {Map<string, string[]>} */
  const found = new Map();
  for (const { service, fields = [] } of readers) {
    for (const field of fields === "all" ? [] : fields) {
      const path = pathKey(field);
      found.set(path, [...(found.get(path) ?? []), service]);
    }
  }
  return found;
}

/**
 * @param {Row} row
 * @param {Map<string, string[]>} readers
 */
function cellsAfterName(row, readers) {
  const { member } = row;
  const answer = answerFor(member);
  const description = member.description ?? shapeOf(member)?.description;
  const readBy = !member.role && readers.get(pathKey(fieldPathOf(row)));
  const isRecursive = member.shape !== undefined && repeats(row);
  return [
    member.type && [h("code", { class: "type" }, member.type), " ", isRecursive && badge("recursive")],
    answer && badge(answer.word, answer.presence),
    [
      deprecationNote(member),
      description && h("p", { class: "prose" }, prose(description)),
      !row.isOpen && isEnum(member) && valueChips(member),
      rulesOf(member),
      readBy && h("p", { class: "rules" }, `read by ${someOf(readBy, 5)}`),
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
  return link(route, { class: "field" }, lead, marked(row.member.name, [termOf(wanted)]));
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
 * @param {Party[]} readers those of this version
 */
export function fieldsPanel(part, readers) {
  const root = treeOf(part);
  const field = currentRoute().field;
  const target = field === undefined ? undefined : reveal(root, field);
  const named = readersByField(readers);
  const holder = h("div", { class: "fields" });
  let showing = target ? openRows(root).indexOf(target) : 0;

  function draw() {
    const wanted = currentRoute().find;
    const { folded } = termOf(wanted ?? "");
    const rows = wanted ? findRows(root, (member) => fold(member.name).includes(folded)) : openRows(root);
    if (wanted) showing = 0;
    /** @param {Row[]} page */
    const drawPage = (page) => {
      /** @type {(row: Row, place: number) => import("./dom.js").Child[]} */
      const cells = (row, place) => [
        wanted ? nameAsFound(row, wanted) : nameInTree(row, `row ${place}`, draw),
        ...cellsAfterName(row, named),
      ];
      const drawn = table(["Field", "Type", "Required", "Meaning"], page.map(cells));
      page.forEach((row, place) => {
        const line = drawn.tBodies[0].rows[place];
        line.classList.toggle("target", row === target);
        if (!wanted) line.style.setProperty("--depth", String(Math.min(row.depth, DEEPEST_INDENT)));
      });
      return h("div", {}, drawn, legend(page));
    };
    redraw(
      holder,
      rows.length > 0 ? paged(rows, { size: ROWS_ON_A_PAGE, showing }, drawPage) : empty("No field has such a name."),
    );
  }

  const whole = h("div", { class: "whole" }, h("code", { class: "type" }, part.root.type), rulesOf(part.root));
  if (!shapeOf(part.root)?.members.length) return [whole, empty("It has no named fields.")];
  draw();
  return [h("div", { class: "panel-head" }, whole, toolbar(root, draw)), holder];
}
