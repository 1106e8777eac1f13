// The words of a query, and how well a text matches one.

/**
 * @typedef {object} Term One word of a query, or the end of a path.
 * @property {string} plain
 * @property {string} folded
 * @property {string} whole Among joined texts, it matches one that is the term and no more.
 * @property {Term[]} [within] The names before it in the path.
 */

/** The lower, the better. */
export const RANK = {
  wholeName: 0,
  endOfName: 1,
  name: 2,
  label: 3,
  wholeField: 4,
  field: 5,
  type: 6,
  value: 7,
  description: 8,
  fieldDescription: 9,
};

/**
 * Without case and separators, so that `order_id` is `orderId`.
 * @param {string} text
 */
export function fold(text) {
  return text.toLowerCase().replace(/[\s_.:/-]+/g, "");
}

/**
 * @param {string} text
 * @returns {Term}
 */
export function termOf(text) {
  const plain = text.toLowerCase().replace(/\s+/g, " ");
  const folded = fold(text) || plain;
  return { plain, folded, whole: joined([folded]) };
}

/**
 * Many texts as one, which is far quicker to search. No term has a line break, so none matches across two.
 * @param {string[]} texts
 */
export function joined(texts) {
  return ["", ...texts, ""].join("\n");
}

/** A list of texts, all searched in one pass. */
export class Haystack {
  #whole;
  #ends;

  /** @param {string[]} texts each as `joined` gives it */
  constructor(texts) {
    this.#whole = texts.join("");
    this.#ends = Uint32Array.from(texts, (text) => text.length);
    for (let place = 1; place < texts.length; place++) this.#ends[place] += this.#ends[place - 1];
  }

  /**
   * The places in the list of those that hold the needle.
   * @param {string} needle
   */
  find(needle) {
    const [whole, ends, places] = [this.#whole, this.#ends, /** @type {number[]} */ ([])];
    let place = 0;
    for (let at = whole.indexOf(needle); at >= 0; at = whole.indexOf(needle, ends[place])) {
      while (ends[place] <= at) place++;
      places.push(place);
    }
    return places;
  }

  /** @param {number} place */
  textAt(place) {
    return this.#whole.slice(place > 0 ? this.#ends[place - 1] : 0, this.#ends[place]);
  }
}
