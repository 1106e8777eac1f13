// What the page remembers past a reload: the theme, and how far each entry of the history was scrolled.

/**
 * A browser may forbid a page to store anything, and the page then forgets.
 * @template T
 * @param {() => T} access
 */
function ifAllowed(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const THEME = "evcompat theme";
const SCROLL = "evcompat scroll";

export function restoreTheme() {
  document.documentElement.style.colorScheme = ifAllowed(() => localStorage.getItem(THEME)) ?? "";
}

export function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  ifAllowed(() => localStorage.setItem(THEME, style.colorScheme));
}

/** @type {Map<string, number>} By the state of an entry of the history. */
const positions = new Map(ifAllowed(() => JSON.parse(sessionStorage.getItem(SCROLL) ?? "[]")));

/** @type {string | undefined} The state of the entry whose view is drawn. */
let drawnEntry;

/** Notes how far the view is scrolled, before another takes its place. */
export function leaveView() {
  if (drawnEntry !== undefined) positions.set(drawnEntry, scrollY);
  drawnEntry = undefined;
}

/**
 * Notes that the view of the current entry is drawn.
 * @returns {number | undefined} where the reader left it, if they have been here before
 */
export function enterView() {
  if (history.state === null) history.replaceState(String(Math.random()), "");
  drawnEntry = String(history.state);
  return positions.get(drawnEntry);
}

// The browser would scroll before the view is drawn, while the page has the height of another.
history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  if (drawnEntry !== undefined) positions.set(drawnEntry, scrollY);
  ifAllowed(() => sessionStorage.setItem(SCROLL, JSON.stringify([...positions])));
});
