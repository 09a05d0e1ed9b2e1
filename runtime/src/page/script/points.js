// Points inside an element.

import { elementOf } from "./handles.js";
import { forgetMemos, memo } from "./memo.js";
import { mention } from "./mention.js";
import { noteScroll } from "./motion.js";
import { Obstacle } from "./obstacle.js";
import { boxOf, isWholePage, parentOf, styleOf } from "./tree.js";

/**
 * In pixels from the corner of a box of this size.
 * @param {Offset} offset
 * @param {number[]} size
 */
function measure(offset, size) {
  return offset.split(" ").map((it, axis) => parseFloat(it) * (it.endsWith("%") ? size[axis] / 100 : 1));
}

/**
 * In the viewport, on a whole pixel, since mouse events drop the fraction.
 * @param {Element} element
 * @param {Offset} offset
 * @returns {Point}
 */
export function pointAt(element, offset) {
  const { left, top, width, height } = boxOf(element);
  const [across, down] = measure(offset, [width, height]);
  // The far edge itself belongs to the next element.
  const place = (/** @type {number} */ start, /** @type {number} */ length, /** @type {number} */ size) =>
    length >= 0 && length <= size
      ? Math.max(Math.ceil(start), Math.min(Math.round(start + length), Math.ceil(start + size) - 1))
      : Math.round(start + length);
  return { x: place(left, across, width), y: place(top, down, height) };
}

/**
 * @param {Element} element
 * @param {Offset} offset
 */
export function requireInside(element, offset) {
  const { width, height } = boxOf(element);
  const [across, down] = measure(offset, [width, height]);
  if (across <= width && down <= height) return;
  const size = `${Math.round(width)} by ${Math.round(height)} pixels`;
  throw new Obstacle("refused", `the point ${offset} lies outside ${mention(element)}, which is ${size}`);
}

/**
 * The boxes that the element scrolls in, from the inside out.
 * @type {(element: Element) => Element[]}
 */
export const panesAround = memo((element) => {
  const parent = parentOf(element);
  if (!parent || isWholePage(parent) || styleOf(element).position === "fixed") return [];
  return /auto|scroll/.test(styleOf(parent).overflow) ? [parent, ...panesAround(parent)] : panesAround(parent);
});

/**
 * Scrolls each pane that hides the point, and then the page, until it is in the middle.
 * @param {Element} element
 * @param {Offset} offset
 * @param {boolean} evenIfInView For a point that lies under a sticky header.
 */
export function scrollToPoint(element, offset, evenIfInView = false) {
  for (const pane of [...panesAround(element), undefined]) {
    const { left, top, width, height } = pane ? boxOf(pane) : new DOMRect(0, 0, innerWidth, innerHeight);
    const { x, y } = pointAt(element, offset);
    const shift = (/** @type {number} */ inside, /** @type {number} */ size) =>
      evenIfInView || inside < 0 || inside >= size ? inside - size / 2 : 0;
    (pane ?? window).scrollBy({ left: shift(x - left, width), top: shift(y - top, height), behavior: "instant" });
    forgetMemos();
    if (pointAt(element, offset).x !== x || pointAt(element, offset).y !== y) noteScroll();
  }
}

/**
 * Scrolls an element's own content. Where it has none to scroll, that point of it is brought into view.
 * @param {Element} element
 * @param {Offset} offset
 */
export function scrollContent(element, offset) {
  const [across, down] = measure(offset, [element.scrollWidth, element.scrollHeight]);
  const [left, top] = [across - element.clientWidth / 2, down - element.clientHeight / 2];
  element.scrollTo({ left, top, behavior: "instant" });
  scrollToPoint(element, offset);
}

/** @type {(handle: Handle, offset: Offset) => void} */
export const revealPoint = (handle, offset) => scrollToPoint(elementOf(handle), offset);

/**
 * @param {Handle} handle
 * @param {Offset} offset
 */
export function pointOnPath(handle, offset) {
  const element = elementOf(handle);
  const { x, y } = pointAt(element, offset);
  if (x >= 0 && y >= 0 && x < innerWidth && y < innerHeight) return { x, y };
  throw new Obstacle("refused", `the point ${offset} of ${mention(element)} is out of view where the drag starts`);
}
