// Whether an element holds still. A frame is waited for only when something may be moving.

import { forgetMemos } from "./memo.js";
import { boxOf, centreOf, selfAndAncestors } from "./tree.js";

/** How long after a move the page may still be in the middle of a scripted animation, in milliseconds. */
const SETTLING_MS = 60;
const MOVING_PROPERTY =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height))/i;

let lastChange = Infinity;
/** The last change of the kind that scripted animations make: to a style, a drawing or a scroll position. */
let lastMove = -Infinity;
/** On a busy machine, the frames of a scripted animation can be further apart than `SETTLING_MS`. */
let awaitsQuietFrame = false;
/** @type {WeakMap<Node, number>} */
const lastRestyled = new WeakMap();

/** @param {MutationRecord[]} records */
export function noteMotion(records) {
  lastChange = performance.now();
  for (const { attributeName, target } of records) {
    if (attributeName !== "style" && !(target instanceof SVGElement)) continue;
    lastMove = lastChange;
    lastRestyled.set(target, lastChange);
  }
  if (!awaitsQuietFrame) awaitQuietFrame();
}

export function noteScroll() {
  noteMotion([]);
  lastMove = lastChange;
}

function awaitQuietFrame() {
  const known = lastChange;
  awaitsQuietFrame = true;
  requestAnimationFrame(() => (lastChange === known ? (awaitsQuietFrame = false) : awaitQuietFrame()));
}

export const hasUndrawnChange = () => awaitsQuietFrame;

/** By `performance.now()`. */
export const lastChangeTime = () => (lastChange === Infinity ? 0 : lastChange);

export function watchScrolling() {
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** Waits for the next animation frame, or for a timer in an iframe that is off the screen and gets none. */
export async function nextFrame() {
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
  forgetMemos();
}

/**
 * Lets what the page has queued run. Unlike a timer, a message is not throttled.
 * @returns {Promise<void>}
 */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

export async function nextFrameAndTask() {
  await nextFrame();
  await nextTask();
}

/** @param {Element} element */
export function mayBeMoving(element) {
  const isPlaying = document.getAnimations().some(({ playState }) => playState === "running");
  return isPlaying || performance.now() - lastMove <= SETTLING_MS || isAnimated(element);
}

/** @type {(element: Element) => boolean} */
const isAnimated = (element) => selfAndAncestors(element).some((box) => box.getAnimations().some(isUnderWay));

/** @param {Element} element */
export async function holdsStill(element) {
  if (!awaitsQuietFrame && !mayBeMoving(element)) return true;
  if (isAnimated(element)) return false;

  const [lineage, start] = [selfAndAncestors(element), performance.now()];
  const before = centreOf(boxOf(element));
  const wasRestyled = (/** @type {Element} */ box) =>
    performance.now() - (lastRestyled.get(box) ?? -Infinity) < SETTLING_MS;
  do {
    await nextFrame();
    const { x, y } = centreOf(boxOf(element));
    if (Math.hypot(x - before.x, y - before.y) > 0.1) return false;
  } while (lineage.some(wasRestyled) && performance.now() - start < SETTLING_MS);
  return true;
}

/**
 * Whether an animation moves its element and will end. Its first frames may move too little to be measured.
 * @param {Animation} animation
 */
function isUnderWay({ playState, effect, timeline }) {
  if (playState !== "running" || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
  const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVING_PROPERTY.test(name)));
  return moves && effect.getComputedTiming().endTime !== Infinity;
}
