// Covers secrets while a screenshot is taken, and remembers which fields may have been given one.

import { placeholderOf } from "./names.js";
import { NATIVE_FIELD } from "./roles.js";
import { fieldValueOf } from "./states.js";
import { textOf, tidy } from "./text.js";
import { allElements, boxOf, nodesOf } from "./tree.js";

/** @type {HTMLElement | undefined} */
let secretCovers;
/** @type {Animation[]} Each hides a `::before` or `::after`, which may lie outside its element's box. */
let fadedContent = [];
/** @type {Map<Element, string>} What was last typed into each field. */
const typedInto = new Map();

/**
 * @param {Element} field
 * @param {string} text
 */
export function noteTyped(field, text) {
  typedInto.set(field, text);
}

/** @param {Element} field */
export const typedTextOf = (field) => typedInto.get(field);

/**
 * What was typed into a field that holds only a part of it.
 * @param {Element} field
 * @param {string} content
 */
export function wholeTextOf(field, content) {
  const typed = typedInto.get(field);
  return typed !== content && typed?.toLowerCase().includes(content.toLowerCase()) ? typed : undefined;
}

/** @returns {TypedField[]} */
export function typedFields() {
  for (const field of typedInto.keys()) if (!field.isConnected) typedInto.delete(field);
  return [...typedInto].map(([field, typed]) => ({ typed, shown: fieldValueOf(field) ?? textOf(field) }));
}

/** @param {string[]} secrets */
export function coverSecrets(secrets) {
  uncoverSecrets();
  const finders = secrets.map(tidy).filter(Boolean).map(finderOf);
  /** @type {Finder} */
  const find = (text, breaks) => finders.flatMap((finder) => finder(text, breaks));
  const shows = (/** @type {string} */ text) => text !== "" && find(text).length > 0;
  const elements = allElements();
  for (const element of elements) {
    for (const pseudoElement of ["::before", "::after"]) {
      const { content } = getComputedStyle(element, pseudoElement);
      if (content === "none" || !shows(content)) continue;
      fadedContent.push(element.animate({ opacity: [0, 0] }, { pseudoElement, duration: Infinity }));
    }
  }
  const boxes = [...elements.filter((element) => drawnBy(element).some(shows)).map(boxOf), ...boxesOfText(find)];
  if (boxes.length === 0) return;
  const styled = (/** @type {string} */ style) => {
    const element = document.createElement("div");
    element.style.cssText = `all: initial; position: fixed; pointer-events: none; ${style}`.replaceAll(
      ";",
      " !important;",
    );
    return element;
  };
  secretCovers = styled("left: 0; top: 0;");
  for (const { left, top, width, height } of boxes) {
    secretCovers.append(
      styled(
        `background: #000; left: ${left - 1}px; top: ${top - 1}px; width: ${width + 2}px; height: ${height + 2}px;`,
      ),
    );
  }
  document.documentElement.append(secretCovers);
  // A popover lies above everything, a modal dialog included.
  secretCovers.popover = "manual";
  secretCovers.showPopover();
}

export const coveredBoxes = () => [...(secretCovers?.children ?? [])].map(boxOf);

export function uncoverSecrets() {
  secretCovers?.remove();
  secretCovers = undefined;
  for (const animation of fadedContent) animation.cancel();
  fadedContent = [];
}

/**
 * Gives the start and end of each match. A word also ends at each of the `breaks`.
 * @typedef {(text: string, breaks?: Set<number>) => [number, number][]} Finder
 */

/**
 * A secret may be wrapped, grouped, drawn in capitals, or encoded for a URL or JSON. As in `secrets/spelling.rs`, one
 * that is an ordinary word counts only as a whole word, in its own letter case or in capitals.
 * @param {string} secret
 * @returns {Finder}
 */
function finderOf(secret) {
  const isWord = /^[A-Za-z][a-z_-]{0,11}$/.test(secret);
  const spelled = (/** @type {string} */ text) => [...text].map(spellingsOf).join(isWord ? "\\s*" : "[\\s-]*");
  const pattern = isWord
    ? new RegExp(`${spelled(secret)}|${spelled(secret.toUpperCase())}`, "gu")
    : new RegExp(spelled(secret), "giu");
  return (text, breaks) => {
    const endsWord = (/** @type {number} */ at) =>
      breaks?.has(at) || !/^[a-z\d]{2}$/i.test(text.slice(at - 1, at + 1)) || /%\w\w$/.test(text.slice(at - 3, at));
    /** @type {[number, number][]} */
    const spans = [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
    return isWord ? spans.filter((span) => span.every(endsWord)) : spans;
  };
}

/** @param {string} letter */
function spellingsOf(letter) {
  if (/[a-z\d]/i.test(letter)) return letter;
  // Firefox lets us read only a copy of the bytes.
  const bytes = new Uint8Array(new TextEncoder().encode(letter));
  const inUrl = [...bytes].map((byte) => `%(?:25)?${byte.toString(16).padStart(2, "0")}`);
  const other = { " ": "|\\+|", "\\": "|/" }[letter] ?? "";
  return `(?:${inUrl.join("")}|\\\\{0,7}\\u{${letter.codePointAt(0)?.toString(16)}}${other})`;
}

/**
 * The texts that an element draws by itself, and not as text nodes. A field is covered for what it was given, too.
 * @param {Element} element
 * @returns {string[]}
 */
function drawnBy(element) {
  if (element.matches("[type=password]")) return [];
  const texts = [typedInto.get(element), element.getAttribute("alt")];
  if (element.matches(NATIVE_FIELD)) texts.push(fieldValueOf(element), placeholderOf(element));
  if (element.matches("input")) texts.push(textOf(element));
  if (element instanceof HTMLSelectElement && (element.multiple || element.size > 1)) {
    texts.push(...[...element.options].map(({ label }) => label));
  }
  return texts.map((text) => text ?? "");
}

/**
 * A secret may be split over several text nodes.
 * @param {Finder} find
 * @returns {DOMRect[]}
 */
function boxesOfText(find) {
  /** @type {(node: Node) => Text[]} */
  const textsIn = (node) =>
    node instanceof Element ? nodesOf(node).flatMap(textsIn) : node instanceof Text ? [node] : [];
  const texts = textsIn(document.documentElement);
  let length = 0;
  const breaks = new Set(texts.map((text) => (length += text.length)));
  const spans = find(texts.map(({ data }) => data).join(""), breaks);
  const boxes = [];
  let offset = 0;
  for (const text of texts) {
    for (const [start, end] of spans) {
      if (start >= offset + text.length || end <= offset) continue;
      const range = new Range();
      range.setStart(text, Math.max(start - offset, 0));
      range.setEnd(text, Math.min(end - offset, text.length));
      boxes.push(...range.getClientRects());
    }
    offset += text.length;
  }
  return boxes;
}
