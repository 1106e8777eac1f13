// Makes elements. All text passes through here, so none becomes markup and none is invisible.

/** @typedef {Node | string | number | false | null | undefined} Piece */
/** @typedef {Piece | Piece[] | (Piece | Piece[])[]} Child */
/** @typedef {Record<string, string | number | false | undefined>} Attributes */

/** Characters that show as nothing, or reorder their neighbours. Emoji and some scripts need the joiners. */
const UNSEEN = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * Spells such characters out, as the terminal's output does.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== false && value !== undefined) element.setAttribute(name, visible(String(value)));
  }
  append(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child | Child[]} child
 */
function append(element, child) {
  if (Array.isArray(child)) for (const own of child) append(element, own);
  else if (child instanceof Node) element.appendChild(child);
  else if (child || child === 0) element.append(visible(String(child)));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("logo").namespaceURI, tag), attributes, children);
}

/**
 * Text whose lines stay lines.
 * @param {string} text
 */
export function lines(text) {
  return new Text(text.replaceAll("\t", "  ").split(/\r?\n/).map(visible).join("\n"));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Draws anew, and leaves the focus on what has the `data-key` that had it.
 * @param {HTMLElement} holder
 * @param {Child[]} children
 * @returns {boolean} whether the focus was kept
 */
export function redraw(holder, ...children) {
  const key = document.activeElement?.getAttribute("data-key");
  holder.replaceChildren();
  filled(holder, {}, children);
  const successor = key ? holder.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  return successor !== null;
}
