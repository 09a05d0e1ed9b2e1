// Following a text into its field: whether the page wants it key by key, and whether the field has taken it.

import { hasNewContent } from "./changes.js";
import { hasUndrawnChange, nextFrameAndTask } from "./motion.js";
import { takesText } from "./operands.js";
import { noteTyped } from "./secrets.js";
import { fieldValueOf } from "./states.js";
import { textOf } from "./text.js";
import { letPageReact, until } from "./timers.js";
import { allElements } from "./tree.js";

/** A longer text is typed key by key only where the page handles the keys itself. */
const MOST_KEYS = 64;
/** How long a field may take to show a text, and to have its `change` event drawn out, in milliseconds. */
const PATIENCE_MS = 300;
/** No mask is built on these, and they ask a server at each key. */
const UNMASKED = "[type=number], [type=search], [role=combobox], [role=searchbox], [aria-autocomplete], [list]";
/** These are not worth the time of a trial key. */
const FREE_FORM = "[type=password], [type=email], [type=url]";

/**
 * The text that is being typed, or was typed last.
 * @typedef {object} Entry
 * @property {HTMLElement} field
 * @property {string} text
 * @property {string} before What the field held.
 * @property {boolean} hasOtherWay The text may be put in another way, should this one fail.
 * @property {boolean} isTrial The next key only shows whether the page lets keys through, and writes nothing.
 * @property {Event} [write] The `beforeinput` that the last key led to.
 * @property {number} [ended] By `performance.now()`.
 */

/** @type {Entry | undefined} */
let entry;

/** Must run before the page's scripts, so that these listeners hear each event first. */
export function watchKeys() {
  addEventListener("beforeinput", noteWrite, true);
  addEventListener("keyup", hideTrial, true);
}

/** @param {Event} event */
function noteWrite(event) {
  if (!entry || entry.ended !== undefined || !event.isTrusted) return;
  entry.write = event;
  hideTrial(event);
}

/** @param {Event} event */
function hideTrial(event) {
  if (!entry?.isTrial || !entry.write) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Says how `text` is to get into a field that has the focus, with its content selected.
 * @param {HTMLElement} field
 * @param {string} text
 * @param {boolean} prefersKeys
 * @returns {InputProgress}
 */
export function beginEntry(field, text, prefersKeys) {
  // `document.open()` removes all listeners.
  watchKeys();
  const isLine = field instanceof HTMLInputElement;
  const isShort = isLine && text.length <= MOST_KEYS;
  // It may be the first of several boxes, each of which hands the focus on when it is full.
  const overflows = isShort && field.maxLength > 0 && text.length > field.maxLength;
  const hasOtherWay = isShort && !overflows && !field.matches(UNMASKED);
  const byKeys = overflows || (prefersKeys && hasOtherWay);
  const isTrial = isLine && !byKeys && !field.matches(FREE_FORM) && /^[ -~]/.test(text);
  entry = { field, text, before: contentOf(field), hasOtherWay, isTrial };
  return byKeys ? "keys" : isTrial ? "trial" : "selected";
}

/**
 * @param {boolean} isLast
 * @returns {Promise<KeyOutcome>}
 */
export async function afterKey(isLast) {
  const current = /** @type {Entry} */ (entry);
  const wasHandled = !current.write || (current.write.defaultPrevented && !current.isTrial);
  const hasDoneNothing = current.isTrial && !wasHandled;
  Object.assign(current, { isTrial: false, write: undefined, hasOtherWay: current.hasOtherWay && !wasHandled });
  if (!hasDoneNothing) await letPageReact();
  const focused = focusedField();
  if (focused instanceof HTMLInputElement && focused !== current.field && !isLast) {
    noteTyped(focused, current.text);
    // The next box may be full from an earlier code.
    if (focused.value.length === focused.maxLength) focused.select();
  }
  const hadContent = focused === current.field && lettersOf(current.before) !== "";
  return { was_handled: wasHandled, had_content: hadContent, content: focused && contentOf(focused) };
}

/** @returns {Promise<Shortfall | null>} Nothing if the field has taken the text, or has left the page. */
export async function endEntry() {
  const current = /** @type {Entry} */ (entry);
  const { field } = current;
  Object.assign(current, { isTrial: false, ended: performance.now() });
  await letPageReact();
  if (hasUndrawnChange()) await nextFrameAndTask();
  const isDone = () => !field.isConnected || hasTaken(current);
  await until(isDone, PATIENCE_MS);
  if (isDone()) return null;
  const content = contentOf(field);
  // A field that makes a tag or a row of the text empties itself. Typing again would make another.
  const wasUsedUp = content === "" && hasNewContent();
  const isSecret = field.matches("[type=password]");
  return { content: isSecret ? null : content, may_try_again: current.hasOtherWay && !wasUsedUp };
}

/** Leaves the field that was typed into, as a person's next click does, so that the page gets its `change` event. */
export function leaveTypedField() {
  if (entry?.ended === undefined || performance.now() - entry.ended < PATIENCE_MS) return;
  if (focusedField() === entry.field) entry.field.blur();
}

/**
 * A field may group, recase or decorate a text, and pass parts of it on to the boxes after it.
 * @param {Entry} entry
 */
function hasTaken({ field, text, before }) {
  const content = contentOf(field);
  if (text === "") return content !== before || lettersOf(content) === "";
  if (content === text) return true;
  const [wanted, held] = [numberIn(text), numberIn(content)];
  if (wanted === held) return true;
  const letters = lettersOf(text);
  if (letters === "") return content.includes(text.trim());
  // 15 has all the digits of 1.5 and of -15.
  const isAmount = /[-.]/.test(text) || field.matches("[type=number]");
  if (isAmount && !Number.isNaN(wanted) && !Number.isNaN(held)) return false;
  if (lettersOf(content).includes(letters)) return true;
  const inputs = allElements().filter((element) => element.matches("input:not([type=hidden])"));
  const boxes = inputs.includes(field) && content !== "" ? inputs.slice(inputs.indexOf(field)) : [];
  return lettersOf(boxes.map(contentOf).join("")).startsWith(letters);
}

/** @type {(text: string) => number} */
const numberIn = (text) => (/^-?[\d,]*\.?\d+$/.test(text) ? Number(text.replaceAll(",", "")) : NaN);

/** @type {(text: string) => string} Its letters and digits, in one case and width. */
const lettersOf = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** @type {(field: Element) => string} */
const contentOf = (field) => (fieldValueOf(field) ?? textOf(field)).toWellFormed();

function focusedField() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element && takesText(element) ? element : null;
}
