// Before an action: is the element visible, enabled, stable and not covered, and where can it be hit?

import { noteTargets } from "./copy.js";
import { mayLackHandlers } from "./handlers.js";
import { elementOf, handleOf } from "./handles.js";
import { forgetMemos } from "./memo.js";
import { mention } from "./mention.js";
import { holdsStill, mayBeMoving, nextFrameAndTask, noteScroll } from "./motion.js";
import { controlOf } from "./names.js";
import { Obstacle } from "./obstacle.js";
import { closeListOver } from "./open-list.js";
import { operandOf } from "./operands.js";
import { pointAt, requireInside, scrollContent, scrollToPoint } from "./points.js";
import { hasArea, isInViewport } from "./rendering.js";
import { CONTROL_ROLES, NATIVE_FIELD, isControl, roleOf } from "./roles.js";
import { checkedOf, isDisabled, widgetBoxOf } from "./states.js";
import { findOne } from "./targets.js";
import { textOf } from "./text.js";
import {
  allElements,
  boxOf,
  centreOf,
  childrenOf,
  closest,
  displayOf,
  elementAt,
  encloses,
  isWholePage,
  nodesOf,
  selfAndAncestors,
  styleOf,
} from "./tree.js";
import { leaveTypedField } from "./typing.js";
import { visiblePartOf } from "./visibility.js";

/** Scrolling to another place gets an element out from under a sticky header or footer. */
const ALIGNMENTS = /** @type {const} */ (["center", "end", "start"]);
/** Where to try a box, as shares of its width and height. */
const SPOTS = /** @type {const} */ ([
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
]);

/**
 * Finds, scrolls to and hit-tests the element of an action. There is no point where the pointer has nothing to do.
 * @param {Target} target
 * @param {Needs} needs
 */
export async function aim(target, needs) {
  const { operand, readiness, checked } = needs;
  const element = operandOf(findOne(target, operand), needs);
  const handle = handleOf(element);
  noteTargets([visiblePartOf(element) ?? element]);
  if (readiness === "in_view") scrollToElement(visiblePartOf(element) ?? element, "center");
  if (readiness === "in_view" && target.at) scrollContent(element, target.at);
  const isAlreadySo = checked !== null && checkedOf(element) === checked;
  if (isAlreadySo || readiness === "found" || readiness === "in_view") return { handle };
  if (checked === false && roleOf(element) === "radio") {
    throw new Obstacle("invalid", `${mention(element)} cannot be unchecked; check another of its group`);
  }
  if (readiness === "enabled" && isDisabled(element)) {
    leaveTypedField();
    throw new Obstacle("refused", `${mention(element)} is disabled`);
  }
  const isFileInput = operand === "file_input" && element.matches("input[type=file]");
  const point = isFileInput ? undefined : await (target.at ? pointIn(element, target.at) : pointOn(element));
  return { handle, point, may_lack_handlers: mayLackHandlers(element) };
}

/**
 * @param {Element} element
 * @param {Offset} offset
 */
async function pointIn(element, offset) {
  const shown = visiblePartOf(element) ?? element;
  requireInside(shown, offset);
  /** @type {Element | null} */
  let hit = null;
  for (const evenIfInView of [false, true]) {
    scrollToPoint(shown, offset, evenIfInView);
    await requireStill(shown);
    hit = elementAt(pointAt(shown, offset));
    if (hit && reaches(hit, element)) return pointAt(shown, offset);
  }
  throw obstruction(element, hit);
}

/** @param {Element} element */
export async function pointOn(element) {
  const shown = visiblePartOf(element) ?? element;
  /** @type {Element | null} */
  let cover = null;
  for (const alignment of [undefined, ...ALIGNMENTS]) {
    if (alignment && !scrollToElement(shown, alignment)) continue;
    // What is out of view must be scrolled to, unless it is on its way in.
    if (!alignment && spotsOn(shown).length === 0 && !mayBeMoving(shown)) continue;
    await requireStill(shown);
    const hits = spotsOn(shown).map((point) => ({ point, hit: elementAt(point) }));
    const good = hits.filter(({ hit }) => hit && reaches(hit, element));
    // The middle of a card may be its Delete button.
    const best = good.find(({ hit }) => hit && !isInnerControl(hit, element)) ?? good[0];
    if (best) return best.point;
    cover ??= hits[0]?.hit ?? null;
  }
  if (cover) closeListOver(cover, element);
  throw obstruction(element, cover);
}

/** @param {Element} element */
async function requireStill(element) {
  const isStill = await holdsStill(element);
  if (!element.isConnected) throw new Obstacle("absent");
  if (!isStill) throw new Obstacle("refused", `${mention(element)} keeps moving`);
}

/** @type {(element: Element, cover: Element | null) => Obstacle} */
const obstruction = (element, cover) => {
  if (!cover) return new Obstacle("refused", `${mention(element)} cannot be scrolled into view`);
  if (encloses(cover, element)) return new Obstacle("refused", `${mention(element)} does not take the pointer`);
  const layer = selfAndAncestors(cover).findLast((box) => !encloses(box, element)) ?? cover;
  const id = layer !== cover && layer.getAttribute("id");
  return new Obstacle("refused", `${mention(element)} is covered by ${mention(cover)}${id ? ` in #${id}` : ""}`);
};

/**
 * Scrolls the element into view, and says whether that moved it.
 * @param {Element} element
 * @param {ScrollLogicalPosition} alignment
 */
function scrollToElement(element, alignment) {
  const box =
    [element, ...childrenOf(element), ...selfAndAncestors(element)].find((it) => it.checkVisibility()) ?? element;
  const before = boxOf(box);
  box.scrollIntoView({ block: alignment, inline: alignment, behavior: "instant" });
  forgetMemos();
  const hasMoved = boxOf(box).top !== before.top || boxOf(box).left !== before.left;
  if (hasMoved) noteScroll();
  return hasMoved;
}

/**
 * Points of the viewport that lie on the element, the most natural first.
 * @param {Element} element
 * @returns {Point[]}
 */
function spotsOn(element) {
  const boxes = drawnBoxesOf(element).filter(isInViewport).slice(0, 4);
  return boxes.flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return SPOTS.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
  });
}

/**
 * An element without a box of its own, such as a slot, is where its content is.
 * @param {Node} node
 * @returns {DOMRect[]}
 */
function drawnBoxesOf(node) {
  if (node instanceof Element) return hasArea(node) ? [...node.getClientRects()] : nodesOf(node).flatMap(drawnBoxesOf);
  const range = new Range();
  range.selectNode(node);
  return [...range.getClientRects()];
}

/**
 * Whether a click on `hit` operates `element`.
 * @param {Element} hit
 * @param {Element} element
 */
export function reaches(hit, element) {
  const owner = closest(element, "button, a[href], label, [role=button], [role=link], [role=option], [role=tab]");
  if ([element, visiblePartOf(element), owner].some((box) => box && encloses(box, hit))) return true;
  if (element instanceof SVGElement && isHollow(element)) return hit === element.ownerSVGElement;
  if (displayOf(element) === "contents") return selfAndAncestors(element).find((box) => box.checkVisibility()) === hit;
  if (element.matches(NATIVE_FIELD)) {
    const isFlat = boxOf(hit).height <= 2 * boxOf(element).height + 16;
    return controlOf(hit) === element || (isFlat && encloses(widgetBoxOf(element), hit));
  }
  // A UI kit's select draws its placeholder over its input, or under it.
  const field = hit.matches("[role=combobox]") ? hit : undefined;
  if (field) return encloses(widgetBoxOf(field), element);
  return (
    styleOf(element).pointerEvents === "none" &&
    !isControl(element) &&
    selfAndAncestors(element).slice(1, 3).includes(hit) &&
    !isWholePage(hit)
  );
}

/** @type {(shape: Element) => boolean} The pointer goes through the inside of such a frame or ring. */
const isHollow = (shape) => shape.matches("rect, circle, ellipse, polygon") && styleOf(shape).fill === "none";

/** @type {(hit: Element, element: Element) => boolean} */
const isInnerControl = (hit, element) => {
  const control = selfAndAncestors(hit).find((box) => CONTROL_ROLES.has(roleOf(box)));
  return control !== undefined && !encloses(control, element) && textOf(control) !== textOf(element);
};

/**
 * Turns a point of a frame into one of the document that holds the frame, and hit-tests it there.
 * @param {number} handle
 * @param {Point} point
 * @param {boolean} mustHit
 */
export async function pointThrough(handle, point, mustHit) {
  const frame = /** @type {HTMLElement} */ (elementOf(handle));
  /** @type {Element | null} */
  let cover = null;
  for (const alignment of [undefined, ...ALIGNMENTS]) {
    if (alignment && !scrollToElement(frame, alignment)) continue;
    await requireStill(frame);
    const [box, { paddingLeft, paddingTop }] = [boxOf(frame), styleOf(frame)];
    const x = box.left + ((frame.clientLeft + parseFloat(paddingLeft) + point.x) * box.width) / frame.offsetWidth;
    const y = box.top + ((frame.clientTop + parseFloat(paddingTop) + point.y) * box.height) / frame.offsetHeight;
    const hit = elementAt({ x, y });
    if (hit === frame || (hit && !mustHit)) return { x, y };
    cover ??= hit;
  }
  // The frame is taller than the viewport, and the next attempt finds the point in view.
  if (!cover) scrollBy({ top: boxOf(frame).top + point.y - innerHeight / 2, behavior: "instant" });
  throw obstruction(frame, cover);
}

/**
 * Where to let go of a drag. What is being dragged may cover that place.
 * @param {number} handle
 */
export function dropPoint(handle) {
  const element = elementOf(handle);
  const { x, y } = centreOf(boxOf(element));
  if (!elementAt({ x, y })) scrollToElement(element, "center");
  const [point] = spotsOn(element);
  if (!point) throw obstruction(element, null);
  return point;
}

/**
 * Scrolls the page, or its largest pane where the page itself does not scroll.
 * @param {"top" | "bottom"} edge
 */
export async function scrollToEdge(edge) {
  const page = document.scrollingElement;
  const area = (/** @type {Element} */ pane) => pane.clientWidth * pane.clientHeight;
  const panes = page && page.scrollHeight > page.clientHeight ? [page] : allElements().filter(isScrollable);
  const [pane] = panes.sort((a, b) => area(b) - area(a));
  pane?.scrollTo({ top: edge === "top" ? 0 : pane.scrollHeight, behavior: "instant" });
  await nextFrameAndTask();
}

/** @param {Element} element */
function isScrollable(element) {
  return element.scrollHeight > element.clientHeight + 1 && ["auto", "scroll"].includes(styleOf(element).overflowY);
}
