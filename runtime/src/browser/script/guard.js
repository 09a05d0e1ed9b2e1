// The page can change between the hit test and the click. The guard swallows a click that would land on something else.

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

/** Listeners that are added before the page's own hear an event first. */
function watchPointer() {
  for (const type of POINTER_EVENTS) addEventListener(type, judgePointer, true);
  addEventListener("dragstart", noteDragStart, true);
}

/** @param {Event} event */
function judgePointer(event) {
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
 * For a frame, the click should not arrive in this document at all.
 * @param {number} handle
 */
function raiseGuard(handle) {
  // `document.open()` removes all listeners.
  watchPointer();
  guarded = { element: elementOf(handle) };
}

/** Whether the click arrived at its element. By the answer, the page has also asked for any navigation. */
async function lowerGuard() {
  const hasArrived = guarded?.verdict === "hit" || (guarded !== undefined && isFrame(guarded.element));
  guarded = undefined;
  await nextTask();
  return hasArrived;
}

/** Whether the browser has taken the pointer over for native drag and drop. */
async function isDraggingNatively() {
  await nextTask();
  const isDragging = lastDragStart !== undefined && !lastDragStart.defaultPrevented;
  lastDragStart = undefined;
  return isDragging;
}
