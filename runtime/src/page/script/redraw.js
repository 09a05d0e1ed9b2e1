// Builds a document again from what `copy.js` made of it, with nothing in it that runs or moves.

import { handleOf } from "./handles.js";
import { nextFrame } from "./motion.js";
import { noteTyped } from "./secrets.js";
import { adoptedSheetsOf } from "./sheets.js";
import { isFrame } from "./tree.js";

const HOVERED = "data-burunner-hover";
const STILL = `*, ::before, ::after, ::backdrop { animation-duration: 0s !important; animation-delay: 0s !important;
  transition: none !important; caret-color: transparent !important }`;
/** How long styles, images and fonts may each take, in milliseconds. */
const PATIENCE = 1500;

/**
 * Gives the frames that were copied too, in the order in which they were.
 * @param {string} json
 * @returns {Promise<Handle[]>}
 */
export async function redrawPage(json) {
  /** @type {DocumentCopy} */
  const copy = JSON.parse(json);
  // A `base` must be there before an image or a link is made.
  const base = Object.assign(document.createElement("base"), { href: copy.base });
  document.documentElement.replaceChildren(base);
  const sheets = [...copy.sheetTexts, STILL].map((text) => {
    const sheet = new CSSStyleSheet({ baseURL: copy.base });
    sheet.replaceSync(text);
    return sheet;
  });
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [];
  /** @type {Promise<unknown>[]} */
  const loading = [];
  /** @type {[HTMLElement, Particulars][]} */
  const toFinish = [];

  /** @type {(root: Document | ShadowRoot, copy: RootCopy) => (Node | string)[]} */
  const childrenFor = (root, { sheets: numbers, children }) => {
    roots.push(root);
    root.adoptedStyleSheets = [...numbers, -1].flatMap((number) => sheets.at(number) ?? []);
    return children.map(build);
  };

  /** @type {(copy: NodeCopy) => Node | string} */
  const build = (copy) => {
    if (typeof copy === "string") return copy;
    const [tag, attributes, children, particulars = {}] = copy;
    const { namespace } = particulars;
    const element = /** @type {HTMLElement} */ (
      namespace ? document.createElementNS(namespace, tag) : document.createElement(tag)
    );
    setAttributes(element, attributes);
    for (const child of children) element.append(build(child));
    if (particulars.shadow) {
      const root = element.attachShadow({ mode: "open" });
      root.append(...childrenFor(root, particulars.shadow));
    }
    if (particulars.isHovered) element.setAttribute(HOVERED, "");
    if (particulars.typed !== undefined) noteTyped(element, particulars.typed);
    Object.assign(element, particulars.properties);
    loading.push(load(element, particulars));
    if (copy[3]) toFinish.push([element, particulars]);
    return element;
  };

  const [root] = childrenFor(document, copy);
  if (root instanceof Element) {
    (root.querySelector("head") ?? root).prepend(base);
    document.documentElement.replaceWith(root);
  }
  await patiently(Promise.all(loading));
  for (const root of roots) for (const sheet of [...root.styleSheets, ...adoptedSheetsOf(root)]) keepHover(sheet);
  for (const [element, { isOnTop }] of toFinish) if (isOnTop) putOnTop(element);
  await nextFrame();
  await patiently(document.fonts.ready);
  for (const [element, { isFocused }] of toFinish) if (isFocused) element.focus({ preventScroll: true });
  for (const [element, { scroll }] of toFinish) {
    if (scroll) element.scrollTo({ left: scroll[0], top: scroll[1], behavior: "instant" });
  }
  if (!toFinish.some(([element, { scroll }]) => scroll && element === document.scrollingElement)) {
    scrollTo({ left: 0, top: 0, behavior: "instant" });
  }
  /** @type {Handle[]} */
  const frames = [];
  for (const [element, { frame }] of toFinish) if (frame !== undefined) frames[frame] = handleOf(element);
  return frames;
}

/** @type {(work: Promise<unknown>) => Promise<unknown>} */
const patiently = (work) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);

/**
 * @param {Element} element
 * @param {string[]} attributes Names and values by turns.
 */
function setAttributes(element, attributes) {
  const loadsDocument = isFrame(element) || element.localName === "object" || element.localName === "embed";
  for (let index = 0; index < attributes.length; index += 2) {
    const [name = "", value = ""] = attributes.slice(index, index + 2);
    // A framework's `@click` is not a name that may be set.
    if (!/^[a-z_][\w:.-]*$/i.test(name) || /^(on|autofocus$|autoplay$)/i.test(name)) continue;
    if (loadsDocument && /^(src|srcdoc|data|sandbox|loading)$/.test(name)) continue;
    element.setAttribute(name === "xlink:href" ? "href" : name, value);
  }
}

/**
 * Ends when the element shows what it should, or has failed to.
 * @param {HTMLElement} element
 * @param {Particulars} particulars
 */
async function load(element, { pixels, frame, properties }) {
  if (element instanceof HTMLImageElement && properties) {
    if (pixels) element.src = pixels;
    await element.decode().catch(() => {});
  } else if (element instanceof HTMLCanvasElement && pixels) {
    const image = Object.assign(new Image(), { src: pixels });
    await image.decode().catch(() => {});
    if (image.naturalWidth > 0) element.getContext("2d")?.drawImage(image, 0, 0);
  } else if (element instanceof HTMLIFrameElement && frame !== undefined) {
    element.srcdoc = "<!doctype html>";
    await loadOrError(element);
  } else if (element instanceof HTMLLinkElement && element.href && !element.disabled) {
    await loadOrError(element);
  }
}

/** @type {(element: Element) => Promise<Event>} */
const loadOrError = (element) =>
  new Promise((resolve) => ["load", "error"].forEach((type) => element.addEventListener(type, resolve)));

/**
 * Has the rules for `:hover` apply to the elements that were under the pointer, so that a menu stays open.
 * @param {CSSStyleSheet | CSSGroupingRule} parent
 */
function keepHover(parent) {
  for (const rule of rulesOf(parent)) {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) {
      rule.selectorText = rule.selectorText.replaceAll(/(?<!\\):hover/g, `[${HOVERED}]`);
    }
    if ("cssRules" in rule) keepHover(/** @type {CSSGroupingRule} */ (rule));
  }
}

/**
 * Those of another origin cannot be read.
 * @param {CSSStyleSheet | CSSGroupingRule} parent
 */
function rulesOf(parent) {
  try {
    return parent.cssRules;
  } catch {
    return [];
  }
}

/** @param {HTMLElement} element */
function putOnTop(element) {
  if (element.popover) return element.showPopover();
  if (!(element instanceof HTMLDialogElement)) return;
  element.open = false;
  element.showModal();
}
