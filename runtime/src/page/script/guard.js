// The page can change between the hit test and the click. The guard swallows a click that would land on something else.

import { reaches } from "./aim.js";
import { elementOf } from "./handles.js";
import { forgetMemos } from "./memo.js";
import { nextTask } from "./motion.js";
import { isDisabled } from "./states.js";
import { letPageAnswer } from "./timers.js";
import { isFrame } from "./tree.js";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** @type {{ element: Element, verdict?: "hit" | "miss" } | undefined} */
let guarded;
/** @type {Event | undefined} */
let lastDragStart;

/** Must run before the page's scripts, so that these listeners hear each event first. */
export function watchPointer() {
  for (const type of POINTER_EVENTS) addEventListener(type, guardPointer, true);
  addEventListener("dragstart", noteDragStart, true);
}

/** @param {Event} event */
function guardPointer(event) {
  if (!guarded || !event.isTrusted) return;
  if (!guarded.verdict) {
    forgetMemos();
    const hit = event.composedPath().find((node) => node instanceof Element);
    const { element } = guarded;
    guarded.verdict = hit && !isFrame(element) && reaches(hit, element) && !isDisabled(element) ? "hit" : "miss";
  }
  if (guarded.verdict === "miss") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {Event} event */
function noteDragStart(event) {
  lastDragStart = event;
}

/**
 * Guards the next click. If the element is a frame, the click is meant for its document and must not arrive in this one.
 * @param {number} handle
 */
export function raiseGuard(handle) {
  // `document.open()` removes all listeners.
  watchPointer();
  guarded = { element: elementOf(handle) };
}

/** Whether the click arrived at its element. It waits for the page's handlers, so that any navigation has begun. */
export async function lowerGuard() {
  const hasArrived = guarded?.verdict === "hit" || (guarded !== undefined && isFrame(guarded.element));
  guarded = undefined;
  await letPageAnswer();
  return hasArrived;
}

/** Whether the browser has taken the pointer over for native drag and drop. */
export async function isDraggingNatively() {
  await nextTask();
  const isDragging = lastDragStart !== undefined && !lastDragStart.defaultPrevented;
  lastDragStart = undefined;
  return isDragging;
}
