// Draws the view that the address names, and keeps the address, the search box and the focus in step.

import { readDetails, registry, services } from "./data.js";
import { byId, h, redraw, visible } from "./dom.js";
import { eventView } from "./event.js";
import { eventsView, servicesView, unreadView } from "./lists.js";
import { enterView, leaveView, restoreTheme, switchTheme } from "./memory.js";
import { migrationsView } from "./migrations.js";
import { resultsView } from "./results.js";
import { currentRoute, href, link } from "./route.js";
import { eventIndex } from "./search.js";
import { serviceView } from "./service.js";
import { shapeIndex } from "./trails.js";
import { empty, grouped } from "./widgets.js";

/** @import { Route, View } from "./route.js" */

const main = byId("view");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
/** In milliseconds. */
const PAUSE = 250;
const SECTIONS = [
  { view: "events", label: "Events", total: registry.events.length },
  { view: "services", label: "Services", total: services.size },
  { view: "migrations", label: "Migrations", total: registry.migrations.length },
  { view: "unread", label: "Not read", total: registry.unread.length },
];

/** @type {Route} */
let drawnRoute = {};
/** @type {number | undefined} A timer, set while the address lags behind the search box, even when it is held. */
let dueSearch;

/** The details are the last thing in the file. */
const isLoading = () => document.readyState === "loading";

/** @param {Route} route */
const isWaiting = (route) => isLoading() && (route.event ?? route.q) !== undefined;

/**
 * @param {Route} route
 * @returns {View}
 */
function viewOf(route) {
  if (isWaiting(route)) return { title: "Loading", content: [empty("Loading…")] };
  if (route.event !== undefined) return eventView(route.event, route);
  if (route.service !== undefined) return serviceView(route.service);
  if (route.q?.trim()) return resultsView(route.q);
  if (route.view === "services") return servicesView(route);
  if (route.view === "migrations") return migrationsView();
  if (route.view === "unread") return unreadView();
  return eventsView(route);
}

/** @returns {boolean} whether the focus was kept */
function drawView() {
  drawnRoute = currentRoute();
  const { title, section, content } = viewOf(drawnRoute);
  const links = SECTIONS.filter(({ total }) => total > 0).map(({ view, label, total }) =>
    link({ view }, { "aria-current": view === section && "page" }, label, h("small", {}, grouped(total))),
  );
  redraw(byId("sections"), links);
  document.title = `${visible(title)} · Event registry`;
  byId("status").textContent = visible(title);
  return redraw(main, ...content);
}

/**
 * What the reader came for: the field that the address names, or the list whose page was turned. If that is gone, the
 * notice at the top comes first.
 * @param {Route} before
 */
function pointOfInterest(before) {
  if (main.querySelector("[role=alert]")) return null;
  const turned = Object.keys(drawnRoute).filter((key) => drawnRoute[key] !== before[key]);
  const list = turned.map((key) => main.querySelector(`[data-paged="${CSS.escape(key)}"]`)).find(Boolean);
  return list ?? main.querySelector(".target") ?? (turned.includes("tab") ? main.querySelector(".tabs") : null);
}

function navigate() {
  forgetSearch();
  leaveView();
  const before = drawnRoute;
  const hasKeptFocus = drawView();
  searchBox.value = drawnRoute.q ?? "";
  if (isWaiting(drawnRoute)) return;
  const position = enterView();
  if (position !== undefined) scrollTo(0, position);
  if (hasKeptFocus) return;
  const point = position === undefined ? pointOfInterest(before) : null;
  if (position === undefined) scrollTo(0, 0);
  if (point instanceof HTMLElement) {
    point.tabIndex = -1;
    point.scrollIntoView({ block: point.matches(".target") ? "center" : "start" });
  }
  (point instanceof HTMLElement ? point : main).focus({ preventScroll: true });
}

/** A key draws the results in sight. The others, the address and the title follow once the keys pause. */
function onInput() {
  const query = searchBox.value;
  leaveView();
  startPause();
  if (isLoading() || query.trim() === "") settleSearch();
  else redraw(main, ...resultsView(query, { isTyping: true }).content);
}

/** A search is one entry of the history, however many keys it took. */
function settleSearch() {
  if (dueSearch === undefined) return;
  forgetSearch();
  const address = href({ q: searchBox.value });
  if (drawnRoute.q === undefined) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
  if (scrollY > 0) scrollTo(0, 0);
  drawView();
  enterView();
}

function startPause() {
  clearTimeout(dueSearch);
  dueSearch = setTimeout(settleSearch, PAUSE);
}

/** A click is lost if its link is drawn anew while it is pressed. */
function holdSearch() {
  clearTimeout(dueSearch);
}

function resumeSearch() {
  if (dueSearch !== undefined) startPause();
}

function forgetSearch() {
  clearTimeout(dueSearch);
  dueSearch = undefined;
}

/** @returns {HTMLElement[]} */
function listedLinks() {
  return Array.from(main.querySelectorAll("[data-result], .items .name"));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof HTMLElement)) return;
  if (key === "Enter" || key === "ArrowDown" || key === "Tab") settleSearch();
  const stops = [searchBox, ...listedLinks()];
  const place = stops.indexOf(target);
  if (key === "/" && !target.matches("input, select")) {
    searchBox.focus();
    searchBox.select();
  } else if (key === "Enter" && target === searchBox && drawnRoute.q) {
    stops[1]?.click();
  } else if ((key === "ArrowDown" || key === "ArrowUp") && place >= 0) {
    stops[place + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

/** Draws what had to wait, and has the index ready for the first key. */
function onLoaded() {
  if (drawnRoute.event !== undefined) navigate();
  if (drawnRoute.q !== undefined) {
    // The reader may be typing, so the focus stays.
    drawView();
    scrollTo(0, enterView() ?? 0);
  }
  prepareSearch();
}

/** A browser runs code slowly at first, so a few searches are rehearsed. A key can come between any two steps. */
function prepareSearch() {
  for (const step of [readDetails, eventIndex, shapeIndex]) setTimeout(step, PAUSE);
  for (const query of ["state id", "error_code", "project time"]) {
    for (let typed = 1; typed <= query.length; typed++) {
      setTimeout(() => resultsView(query.slice(0, typed), { isTyping: true }), PAUSE);
    }
  }
}

addEventListener("popstate", navigate);
addEventListener("keydown", onKey);
searchBox.addEventListener("input", onInput);
addEventListener("pointerdown", holdSearch);
addEventListener("pointerup", resumeSearch);
addEventListener("pointercancel", resumeSearch);
// Before a link is followed, so that the way back leads to the search.
addEventListener("click", settleSearch);
byId("skip").addEventListener("click", () => main.focus());
byId("theme").addEventListener("click", switchTheme);
addEventListener("DOMContentLoaded", onLoaded);
restoreTheme();
navigate();
