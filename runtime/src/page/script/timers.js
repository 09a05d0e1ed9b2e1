// What the page has yet to run by itself, as `timer-watch.js` reports it from among the page's own scripts.

import { forgetMemos } from "./memo.js";
import { hasUndrawnChange, lastChangeTime, nextFrameAndTask, nextTask } from "./motion.js";
import { allElements, isLoading } from "./tree.js";

const FRAME_MS = 16;
/** A timer this short, in milliseconds, is part of the page's reaction to a key. */
const REACTION_MS = 50;
/** How long a page must have shown no change to be at rest, in milliseconds. It covers work that no timer tells of. */
const STILL_MS = 1000;

/** @returns {Timer[] | undefined} Undefined where the page is not watched. */
function pendingTimers() {
  let timers;
  const hear = (/** @type {Event} */ event) => (timers = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  performance.addEventListener("burunner:timers", hear);
  performance.dispatchEvent(new Event("burunner:ask"));
  performance.removeEventListener("burunner:timers", hear);
  return timers;
}

/**
 * Whether a timeout, an animation frame or an idle callback has yet to run.
 * @param {number} setBefore By `performance.now()`.
 * @param {number} longest The longest delay that counts, in milliseconds.
 */
export function hasShortTimer(setBefore, longest) {
  const timers = pendingTimers() ?? [];
  return timers.some(({ since, delay, repeats }) => !repeats && since <= setBefore && delay <= longest);
}

/**
 * Waits until `isDone`, for at most `limit` milliseconds.
 * @param {() => boolean} isDone
 * @param {number} limit
 */
export async function until(isDone, limit) {
  const start = performance.now();
  while (!isDone() && performance.now() - start < limit) {
    await new Promise((resolve) => setTimeout(resolve, 4));
    forgetMemos();
  }
}

/** Lets the page run what a click or a key has queued, and its next frame if that may bring more. */
export async function letPageAnswer() {
  await nextTask();
  if (hasUndrawnChange() || hasShortTimer(performance.now(), FRAME_MS)) await nextFrameAndTask();
}

/** Lets the page finish what it does about an event that it has just had. */
export async function letPageReact() {
  await nextTask();
  const now = performance.now();
  forgetMemos();
  await until(() => !hasShortTimer(now, REACTION_MS), 4 * REACTION_MS);
}

/**
 * Whether the document has long been still, and nothing in it can change it within `horizon` milliseconds.
 * @param {number} horizon
 */
export async function isAtRest(horizon) {
  if (!seemsAtRest(horizon)) return false;
  // An animation that has just ended tells the page so only in the next frame.
  await nextFrameAndTask();
  return seemsAtRest(horizon);
}

/** @param {number} horizon */
function seemsAtRest(horizon) {
  const now = performance.now();
  if (isLoading() || now - lastChangeTime() < STILL_MS) return false;
  if (!pendingTimers()?.every(({ since, delay }) => since + delay > now + horizon)) return false;
  const isPlaying = (/** @type {Element} */ element) =>
    (element instanceof HTMLMediaElement && !element.paused) ||
    element.matches("meta[http-equiv=refresh i]") ||
    (element.shadowRoot?.getAnimations() ?? []).some(isRunning);
  const hasServiceWorker = origin !== "null" && navigator.serviceWorker?.controller;
  return !hasServiceWorker && !document.getAnimations().some(isRunning) && !allElements().some(isPlaying);
}

/** @type {(animation: Animation) => boolean} */
const isRunning = ({ playState }) => playState === "running";
