// What the comparer found between two versions of an event.

import { distinctVersions } from "./data.js";
import { h } from "./dom.js";
import { currentRoute, href } from "./route.js";
import { badge, count, empty, notice, paged, prose } from "./widgets.js";

/** @import { Change, Difference, Level, Message, Version } from "./data.js" */

/** @type {Level[]} */
const LEVELS = ["major", "minor", "patch"];
const BROKEN = { consumers: "old consumers", replay: "the replay of stored events" };
/** A list to choose from has the newest so many versions, and as many on each side of the chosen one. */
const NEARBY_VERSIONS = 100;

/**
 * `undefined` if the two were not compared with each other. Neighbours always are.
 * @param {Message} event
 * @param {Version} older
 * @param {Version} newer
 */
export function differenceBetween(event, older, newer) {
  return event.differences.find(({ from, to }) => event.versions[from] === older && event.versions[to] === newer);
}

/** @param {Change[]} changes */
export function levelBadges(changes) {
  const counted = LEVELS.map((level) => ({ level, times: changes.filter((change) => change.level === level).length }));
  const badges = counted.filter(({ times }) => times > 0).map(({ level, times }) => badge(`${times} ${level}`, level));
  return badges.length > 0 ? badges : [badge("no change")];
}

/**
 * @param {"from" | "to"} end
 * @param {Version[]} versions
 * @param {Record<"from" | "to", Version>} chosen
 */
function chooser(end, versions, chosen) {
  const place = versions.indexOf(chosen[end]);
  const options = versions
    .filter((_, other) => other < NEARBY_VERSIONS || Math.abs(other - place) < NEARBY_VERSIONS)
    .map((version) => h("option", { selected: version === chosen[end] && "" }, version.label));
  const select = h("select", { "data-key": end }, options);
  select.addEventListener("change", () => {
    const ends = { from: chosen.from.label, to: chosen.to.label, [end]: select.value };
    location.hash = href({ ...currentRoute(), ...ends, page: undefined });
  });
  return h("label", {}, end === "from" ? "From " : "to ", select);
}

/** @param {{change: Change, step: string}} entry */
function changeItem({ change, step }) {
  const broken = change.breaks?.map((side) => BROKEN[side]).join(" and ");
  const consequence = [broken && `Can break ${broken}`, change.effect].filter(Boolean).join(" · ");
  return h(
    "li",
    {},
    badge(change.level, change.level),
    h("div", {}, h("p", {}, prose(change.message)), consequence !== "" && h("small", {}, prose(consequence))),
    step !== "" && badge(step),
  );
}

/**
 * @param {Message} event
 * @param {Version[]} span the versions from the newer to the older
 */
function differencesOver(event, span) {
  const direct = differenceBetween(event, span[span.length - 1], span[0]);
  if (direct) return [direct];
  return span.slice(1).flatMap((older, place) => differenceBetween(event, older, span[place]) ?? []);
}

/**
 * @param {Message} event
 * @param {Difference[]} differences
 */
function changeList(event, differences) {
  const isStepwise = differences.length > 1;
  const entries = differences.flatMap(({ changes, to }) =>
    changes.map((change) => ({ change, step: isStepwise ? `in ${event.versions[to].label}` : "" })),
  );
  const unlisted = differences.reduce((sum, difference) => sum + difference.unlisted, 0);
  return [
    isStepwise &&
      notice(
        "These two are too far back to have been compared directly, so each step between them is shown. A later step may undo an earlier one.",
      ),
    ...(entries.length > 0
      ? paged(entries, { size: 100 }, (page) => h("ul", { class: "changes" }, page.map(changeItem)))
      : [empty("Nothing differs but the version number.")]),
    unlisted > 0 && empty(`And ${count(unlisted, "more change")}, none of them graver.`),
  ];
}

/**
 * Unless the address says otherwise, it compares a version that is on its way out with its successor, and any other
 * with the one before it.
 * @param {Message} event
 * @param {Version} shown
 */
export function changesPanel(event, shown) {
  const versions = distinctVersions(event);
  const route = currentRoute();
  /** @type {(label: string | undefined) => number} */
  const placeOf = (label) => versions.findIndex((version) => version.label === label);
  const isLeaving = shown.status === "deprecated" || shown.status === "retired" || shown.sunset !== undefined;
  const [own, next] = [placeOf(shown.label), placeOf(shown.next)];
  const looksAhead = next >= 0 && (isLeaving || own === versions.length - 1) && placeOf(route.to) < 0;
  const usual = looksAhead ? next : Math.min(own, versions.length - 2);
  const to = placeOf(route.to) < 0 ? usual : placeOf(route.to);
  const before = looksAhead ? own : Math.min(to + 1, versions.length - 1);
  const from = placeOf(route.from) < 0 ? before : placeOf(route.from);
  const [newer, older] = [Math.min(from, to), Math.max(from, to)];
  const chosen = { from: versions[from], to: versions[to] };
  const choosers = h("div", { class: "toolbar" }, chooser("from", versions, chosen), chooser("to", versions, chosen));
  if (newer === older) return [h("div", { class: "panel-head" }, choosers), empty("Choose two different versions.")];
  const differences = differencesOver(event, versions.slice(newer, older + 1));
  const summary = h("div", { class: "line" }, levelBadges(differences.flatMap(({ changes }) => changes)));
  const order = `The changes lead from the older version, ${versions[older].label}, to ${versions[newer].label}.`;
  return [
    h("div", { class: "panel-head" }, choosers, summary),
    from < to && notice(order),
    ...changeList(event, differences),
  ];
}
