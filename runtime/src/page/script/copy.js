// Copies a document with all that its markup leaves out: what fields hold, what is scrolled, open or under the pointer.

import { handleOf } from "./handles.js";
import { isInViewport } from "./rendering.js";
import { typedTextOf } from "./secrets.js";
import { adoptedSheetsOf } from "./sheets.js";
import { boxOf, isFrame } from "./tree.js";

/** A larger page would slow every step. */
const MOST_ELEMENTS = 50_000;
const MOST_TARGETS = 30;
const LEFT_OUT = new Set(["script", "noscript", "template", "base"]);

/** @type {Element[]} */
let targets = [];
/** @type {WeakMap<CSSStyleSheet, { rules: number, text: string }>} */
const sheetTexts = new WeakMap();

/**
 * The next copy tells where these elements are.
 * @param {Element[]} elements
 */
export function noteTargets(elements) {
  targets = elements;
}

/** @returns {Copied | null} */
export function copyPage() {
  const root = document.documentElement;
  if (!root || (location.href === "about:blank" && window === top)) return null;
  if (document.getElementsByTagName("*").length > MOST_ELEMENTS) return null;
  /** @type {Copied["frames"]} */
  const frames = [];
  /** @type {Map<CSSStyleSheet, number>} Many shadow roots adopt the same sheet. */
  const sheets = new Map();
  /** @type {Set<string>} */
  const customTags = new Set();
  /** @type {Map<Element, Particulars>} */
  const marked = new Map();

  /** @type {(root: Document | ShadowRoot) => RootCopy} */
  const copyRoot = (root) => {
    const mark = (/** @type {Element} */ element, /** @type {Particulars} */ more) =>
      marked.set(element, { ...marked.get(element), ...more });
    for (const element of root.querySelectorAll(":hover")) mark(element, { isHovered: true });
    for (const element of root.querySelectorAll(":modal, :popover-open")) mark(element, { isOnTop: true });
    if (root.activeElement) mark(root.activeElement, { isFocused: true });
    const numberOf = (/** @type {CSSStyleSheet} */ sheet) => {
      if (!sheets.has(sheet)) sheets.set(sheet, sheets.size);
      return sheets.get(sheet) ?? 0;
    };
    return { sheets: adoptedSheetsOf(root).map(numberOf), children: copyChildren(root) };
  };

  /** @type {(parent: Node) => NodeCopy[]} */
  const copyChildren = (parent) => {
    const copies = [];
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) copies.push(node.data);
      else if (node instanceof Element && isDrawn(node)) copies.push(copyElement(node));
    }
    return copies;
  };

  /** @type {(element: Element) => ElementCopy} */
  const copyElement = (element) => {
    const tag = element.localName;
    const attributes = element.getAttributeNames().flatMap((name) => [name, element.getAttribute(name) ?? ""]);
    let particulars = particularsOf(element);
    if (marked.has(element)) particulars = { ...particulars, ...marked.get(element) };
    if (element.shadowRoot) particulars = { ...particulars, shadow: copyRoot(element.shadowRoot) };
    if (tag.includes("-") && element instanceof HTMLElement && element.matches(":defined")) customTags.add(tag);
    if (isFrame(element) && isInViewport(boxOf(element))) {
      const { x, y } = boxOf(element);
      frames.push([handleOf(element), { x: x + element.clientLeft, y: y + element.clientTop }]);
      particulars = { ...particulars, frame: frames.length - 1 };
    }
    // A script may have filled a style sheet that has no text.
    const rules = element instanceof HTMLStyleElement && !element.textContent?.trim() ? element.sheet : null;
    const children = rules ? [textOfSheet(rules)] : copyChildren(element);
    return particulars ? [tag, attributes, children, particulars] : [tag, attributes, children];
  };

  /** @type {DocumentCopy} */
  const tree = { ...copyRoot(document), base: document.baseURI, sheetTexts: [...sheets.keys()].map(textOfSheet) };
  const boxes = targets.slice(0, MOST_TARGETS).map(boxOf).filter(isInViewport);
  targets = [];
  return {
    page: {
      url: location.href,
      is_quirky: document.compatMode === "BackCompat",
      viewport: [innerWidth, innerHeight],
      custom_tags: [...customTags],
      tree: JSON.stringify(tree),
    },
    targets: boxes.map(({ x, y, width, height }) => ({ x, y, width, height })),
    frames,
  };
}

/** @param {Element} element */
function isDrawn(element) {
  if (element instanceof HTMLLinkElement) return element.relList.contains("stylesheet") && !element.sheet?.disabled;
  if (element instanceof HTMLMetaElement) return element.name === "viewport" || element.name === "color-scheme";
  return !LEFT_OUT.has(element.localName);
}

/**
 * Nothing for most elements.
 * @param {Element} element
 * @returns {Particulars | undefined}
 */
function particularsOf(element) {
  const own = stateOf(element);
  const { scrollLeft, scrollTop } = element;
  return scrollLeft || scrollTop ? { ...own, scroll: [scrollLeft, scrollTop] } : own;
}

/**
 * @param {Element} element
 * @returns {Particulars | undefined}
 */
function stateOf(element) {
  if (!(element instanceof HTMLElement)) return { namespace: element.namespaceURI ?? undefined };
  const typed = typedTextOf(element);
  if (element instanceof HTMLInputElement) {
    const { type, checked, indeterminate } = element;
    const value = type === "password" ? "•".repeat(Math.min(element.value.length, 8)) : element.value;
    return { typed, properties: type === "file" ? {} : { value, checked, indeterminate } };
  }
  if (element instanceof HTMLTextAreaElement) return { typed, properties: { value: element.value } };
  if (element instanceof HTMLOptionElement && element.selected) return { properties: { selected: true } };
  if (element instanceof HTMLCanvasElement) return { pixels: pixelsOf(element, element.width, element.height) };
  if (element instanceof HTMLImageElement && element.complete && element.naturalWidth > 0) {
    const isInMemory = element.currentSrc.startsWith("blob:");
    const pixels = isInMemory ? pixelsOf(element, element.naturalWidth, element.naturalHeight) : undefined;
    return { pixels, properties: { loading: "eager" } };
  }
  return typed === undefined ? undefined : { typed };
}

/**
 * A data URL, unless the element is out of view or shows something of another site.
 * @param {HTMLCanvasElement | HTMLImageElement} element
 * @param {number} width
 * @param {number} height
 */
function pixelsOf(element, width, height) {
  if (!isInViewport(boxOf(element))) return undefined;
  try {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.drawImage(element, 0, 0);
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}

/**
 * Reading thousands of rules is slow, so a sheet is read again only when their number has changed.
 * @param {CSSStyleSheet} sheet
 */
function textOfSheet(sheet) {
  const [known, rules] = [sheetTexts.get(sheet), sheet.cssRules.length];
  if (known?.rules === rules && rules > 20) return known.text;
  const text = [...sheet.cssRules].map(({ cssText }) => cssText).join("\n");
  sheetTexts.set(sheet, { rules, text });
  return text;
}
