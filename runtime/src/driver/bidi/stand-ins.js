// What WebDriver BiDi has no command for: inserting a text at once, and drag and drop, which Firefox begins and never
// ends. This module imports nothing, and is sent as it is to run beside the page's scripts.

/** @typedef {[Window | null, string]} HandOver An inner frame to repeat the call in, and the argument for it as JSON. */
/** @typedef {{ items: [string, string][], effectAllowed?: DataTransfer["effectAllowed"] }} Dragged */
/** @typedef {{ x: number, y: number }} Place */

const BUBBLING = { bubbles: true, cancelable: true, composed: true };
/** A page hears none of these from a real drag, once that has begun. */
const POINTER_EVENTS = ["pointermove", "mousemove", "pointerup", "mouseup", "click"];

/** @type {{ element: EventTarget, data: DataTransfer } | undefined} The drag that began in this document. */
let source;
/** @type {{ element: Element, effect: DataTransfer["dropEffect"] } | undefined} What a drag is over, and would do. */
let target;
/** @type {HTMLInputElement | undefined} Holds the file that is dragged. */
let fileInput;

/** @param {(json: string) => void} tell Sends a message to the driver. */
export function start(tell) {
  const realm = String(Math.random());
  addEventListener("dragstart", (event) => takeOverDrag(event, tell), true);
  for (const type of POINTER_EVENTS) addEventListener(type, hideWhileDragging, true);
  tell(JSON.stringify({ realm }));
  return { realm, insertText, fileInputAt, drag, endDrag, forgetDrag };
}

/** @type {(element: Element | null) => element is HTMLIFrameElement} */
const holdsFrame = (element) => element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement;

/**
 * @param {string} text
 * @returns {HandOver | undefined}
 */
function insertText(text) {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (holdsFrame(focused)) return [focused.contentWindow, JSON.stringify(text)];
  const key = { ...BUBBLING, key: "Unidentified" };
  const selection = getSelection();
  const isEditor = focused instanceof HTMLElement && focused.isContentEditable;
  const targetRanges = isEditor && selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const announcement = new InputEvent("beforeinput", { ...BUBBLING, inputType: "insertText", data: text, targetRanges });
  focused?.dispatchEvent(new KeyboardEvent("keydown", key));
  // An editor that keeps a model of its text cancels this, and inserts by itself.
  if (focused?.dispatchEvent(announcement)) document.execCommand("insertText", false, text);
  focused?.dispatchEvent(new KeyboardEvent("keyup", key));
  return undefined;
}

/**
 * Cancels the browser's drag, and begins one of ours in its place.
 * @param {DragEvent} event
 * @param {(json: string) => void} tell
 */
function takeOverDrag(event, tell) {
  const [element] = event.composedPath();
  if (!event.isTrusted || !event.dataTransfer || !element) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const data = transferOf(contentsOf(event.dataTransfer));
  if (!dispatch(element, "dragstart", data, { x: event.clientX, y: event.clientY })) return;
  source = { element, data };
  element.dispatchEvent(new PointerEvent("pointercancel", { ...BUBBLING, pointerType: "mouse", isPrimary: true }));
  tell(JSON.stringify({ dragged: contentsOf(data) }));
}

/** @param {Event} event */
function hideWhileDragging(event) {
  if (!source || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * A file input in the document that shows this place.
 * @param {Place} place
 */
function fileInputAt(place) {
  const element = elementAt(place);
  if (holdsFrame(element)) return handOver(element, place);
  return (fileInput ??= Object.assign(document.createElement("input"), { type: "file" }));
}

/**
 * A drop gives its effect.
 * @param {Place & { type: "dragenter" | "dragover" | "drop", dragged: Dragged | null }} move Nothing is a file.
 * @returns {HandOver | string | undefined}
 */
function drag(move) {
  const element = elementAt(move);
  if (holdsFrame(element)) return handOver(element, move);
  const data = transferOf(move.dragged ?? { items: [], effectAllowed: "all" });
  for (const file of (!move.dragged && fileInput?.files) || []) data.items.add(file);
  if (move.type === "drop") {
    const effect = target?.effect ?? "none";
    data.dropEffect = effect;
    if (target) dispatch(target.element, effect === "none" ? "dragleave" : "drop", data, move);
    target = undefined;
    return effect;
  }
  if (source) dispatch(source.element, "drag", source.data, move);
  if (element && element !== target?.element) {
    dispatch(element, "dragenter", data, move);
    if (target) dispatch(target.element, "dragleave", data, move);
  }
  data.dropEffect = /move|all|uninitialized/i.test(data.effectAllowed) ? "move" : "copy";
  const isAccepted = element && move.type === "dragover" && !dispatch(element, "dragover", data, move);
  target = element ? { element, effect: isAccepted ? data.dropEffect : "none" } : undefined;
  return undefined;
}

/** @param {Place & { effect: DataTransfer["dropEffect"] }} end */
function endDrag(end) {
  if (!source) return;
  source.data.dropEffect = end.effect;
  dispatch(source.element, "dragend", source.data, end);
}

/** The button has been let go. */
function forgetDrag() {
  source = undefined;
}

/** @param {Place} place */
function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
  return element;
}

/** @type {(frame: HTMLIFrameElement, place: Place) => HandOver} */
function handOver(frame, place) {
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const x = place.x - box.left - frame.clientLeft - parseFloat(style.paddingLeft);
  const y = place.y - box.top - frame.clientTop - parseFloat(style.paddingTop);
  return [frame.contentWindow, JSON.stringify({ ...place, x, y })];
}

/** @type {(element: EventTarget, type: string, dataTransfer: DataTransfer, place: Place) => boolean} */
const dispatch = (element, type, dataTransfer, { x, y }) =>
  element.dispatchEvent(new DragEvent(type, { ...BUBBLING, dataTransfer, clientX: x, clientY: y, view: window }));

/** @type {(data: DataTransfer) => Dragged} */
const contentsOf = (data) => ({
  items: Array.from(data.types, (type) => [type, data.getData(type)]),
  effectAllowed: data.effectAllowed,
});

/** @param {Dragged} dragged */
function transferOf({ items, effectAllowed = "uninitialized" }) {
  const data = new DataTransfer();
  for (const [type, text] of items) data.setData(type, text);
  data.effectAllowed = effectAllowed;
  return data;
}
