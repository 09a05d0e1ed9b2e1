// The tree as it is drawn: open shadow roots and slots are merged in.
//
// A form's fields shadow its properties (`<input name="id">`), so these scripts read `id`, `role` and `children` of an
// unknown element in other ways.

/**
 * @param {Element} element
 * @returns {Node[]}
 */
function nodesOf(element) {
  const nodes = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (nodes.length > 0) return nodes;
  for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/** @param {Element} element */
function childrenOf(element) {
  return nodesOf(element).filter((node) => node instanceof Element);
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The element, then its ancestors.
 * @param {Element} element
 */
function lineageOf(element) {
  const lineage = [element];
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) lineage.push(parent);
  return lineage;
}

/** In document order. */
const descendantsOf = memo((/** @type {Element} */ root) => {
  /** @type {Element[]} */
  const found = [];
  const visit = (/** @type {Element} */ element) => {
    for (const child of childrenOf(element)) {
      found.push(child);
      visit(child);
    }
  };
  visit(root);
  return found;
});

function allElements() {
  const root = document.documentElement;
  return root ? [root, ...descendantsOf(root)] : [];
}

/**
 * Whether `inner` is `outer` or lies in it.
 * @param {Element} outer
 * @param {Element} inner
 */
function encloses(outer, inner) {
  return lineageOf(inner).includes(outer);
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function closest(element, selector) {
  return lineageOf(element).find((ancestor) => ancestor.matches(selector));
}

/** @param {Element} element */
function isWholePage(element) {
  return element === document.body || element === document.documentElement;
}

/** @param {Point} point */
function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const root = element.shadowRoot;
    // Over slotted text, `elementFromPoint` gives the host and not what the slot is in.
    const inner = [root.elementFromPoint(x, y), ...root.elementsFromPoint(x, y)].find((hit) => hit !== root.host);
    if (!inner || !encloses(root.host, inner)) break;
    element = inner;
  }
  return element;
}

const styleOf = memo((/** @type {Element} */ element) => getComputedStyle(element));
const displayOf = memo((/** @type {Element} */ element) => styleOf(element).display);
const boxOf = memo((/** @type {Element} */ element) => element.getBoundingClientRect());

/** A document that a script wrote and never closed stays `loading`, but nothing more will arrive. */
function isLoading() {
  if (document.readyState !== "loading") return false;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.domInteractive === 0 && navigation.name.startsWith("http");
}
