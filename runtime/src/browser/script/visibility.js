// What a person can see.

/** How far off the page an element is put in order to hide it, in pixels. */
const FAR_AWAY = 900;

/**
 * Whether the browser lays the element out.
 * @param {Element} element
 * @returns {boolean}
 */
function isRendered(element) {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  const hasNoBox = displayOf(element) === "contents" || (element.localName === "option" && isListBox(element));
  return hasNoBox && parent !== null && isRendered(parent);
}

/** @param {Element} option */
function isListBox(option) {
  const select = option.closest("select");
  return select !== null && (select.multiple || select.size > 1);
}

/** @type {(element: Element) => boolean} */
const isTransparent = memo((element) => {
  const parent = parentOf(element);
  return styleOf(element).opacity === "0" || (parent !== null && isTransparent(parent));
});

/**
 * Whether the element is in a collapsed box, or has been put off the screen.
 * @type {(element: Element) => boolean}
 */
const isCutOff = memo((element) => {
  if (isWholePage(element)) return false;
  const { position, overflow } = styleOf(element);
  if (overflow !== "visible" && !hasArea(element) && !["inline", "contents"].includes(displayOf(element))) return true;
  let holder = parentOf(element);
  if (element instanceof HTMLElement && (position === "fixed" || position === "absolute")) {
    holder = element.offsetParent;
    if (Math.min(element.offsetLeft, element.offsetTop) < -FAR_AWAY && boxOf(element).right < 0) return true;
    if (!holder && hasArea(element) && !isInViewport(boxOf(element))) return true;
  }
  return holder !== null && isCutOff(holder);
});

/**
 * One pixel is the size of what is there for screen readers alone.
 * @param {Element} element
 */
function hasArea(element) {
  const { width, height } = boxOf(element);
  return width > 0 && height > 0 && width * height > 1;
}

/** @param {DOMRect} box */
function isInViewport(box) {
  return box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
}

/**
 * Whether the text nodes directly in a rendered element can be seen.
 * @param {Element} element
 */
function showsText(element) {
  if (element.matches("details:not([open]), textarea, iframe, canvas, video, audio, object")) return false;
  return styleOf(element).visibility === "visible" && !isTransparent(element) && !isCutOff(element);
}

/**
 * Whether the element takes up room on the page, even if it is transparent.
 * @type {(element: Element) => boolean}
 */
const isPresent = memo((element) => {
  if (!isRendered(element) || styleOf(element).visibility !== "visible" || isCutOff(element)) return false;
  return hasArea(element) || isWholePage(element) || childrenOf(element).some(isPresent) || textOf(element) !== "";
});

/** @param {Element} element */
function isShown(element) {
  return isPresent(element) && !isTransparent(element);
}

/**
 * What a person sees of an element: itself, or the skin that a UI kit draws in place of a native control.
 * @param {Element} element
 * @returns {Element | undefined}
 */
function faceOf(element) {
  if (isShown(element)) return element;
  if (!element.matches("input:not([type=hidden]), select")) return undefined;
  const [parent, isToggle] = [parentOf(element), element.matches("[type=checkbox], [type=radio]")];
  const isSkinned = isToggle || element.matches("[type=file], select");
  if (element.matches("[role=combobox]") && isRendered(element) && isShown(frameworkOf(element)))
    return frameworkOf(element);
  if (!parent || !isSkinned || isTransparent(parent)) return undefined;
  if (isPresent(element)) return element;
  const label = labelElementsOf(element).find(isShown);
  if (label && (isToggle || element.matches("[type=file]"))) return label;
  const skin = element.nextElementSibling;
  if (!skin || !isShown(skin) || isWholePage(parent)) return undefined;
  return isRendered(element) || styleOf(skin).cursor === "pointer" || hasOwnList(element) ? skin : undefined;
}

/** @param {Element} element */
function isVisible(element) {
  return faceOf(element) !== undefined;
}

/**
 * Whether the element is transparent but takes the pointer, like the buttons that a row reveals on hover.
 * @param {Element} element
 */
function awaitsHover(element) {
  return isPresent(element) && styleOf(element).pointerEvents !== "none" && lineageOf(element).some(isControl);
}

const modalDialog = memo((/** @type {Document} */ root) => [...root.querySelectorAll("dialog:modal")].at(-1) ?? null);

/**
 * Whether the page has taken the element out of the accessibility tree, as it does with what lies behind a modal.
 * @param {Element} element
 */
function isMuted(element) {
  const modal = modalDialog(document);
  return closest(element, "[aria-hidden=true], [inert]") !== undefined || (modal !== null && !encloses(modal, element));
}
