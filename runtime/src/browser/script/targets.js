// Finding the elements that a target means.

/**
 * In document order.
 * @param {Target} target
 * @param {(element: Element) => boolean} counts Which elements count; those of `within` must always be visible.
 * @returns {Element[]}
 */
function findAll(target, counts = isVisible) {
  const scope = target.within ? [...new Set(findAll(target.within).flatMap(descendantsOf))] : allElements();
  let found = matching(target, scope, counts);
  if (target.near !== undefined) found = keepNear(found, target.near);
  return target.nth === undefined ? found : found.slice(target.nth, target.nth + 1);
}

/**
 * @param {Target} target
 * @param {Element[]} scope
 * @param {(element: Element) => boolean} counts
 */
function matching(target, scope, counts) {
  const { selector, role, name, label, placeholder, text, test_id, has_text, any_of } = target;
  let found = scope;
  /** @type {<T>(wanted: T | undefined, test: (element: Element, wanted: T) => boolean) => void} */
  const keep = (wanted, test) => {
    if (wanted !== undefined) found = found.filter((element) => test(element, wanted));
  };
  keep(selector, matchesSelector);
  keep(test_id, (element, id) => testIdOf(element) === id);
  keep(role?.toLowerCase(), (element, wanted) => hasRole(roleOf(element), wanted) && !isMuted(element));
  keep(placeholder, (element, wanted) => isSameText(element, placeholderOf(element) ?? "\0", wanted));
  keep(label, (element, wanted) => labelsOf(element).some((own) => isSameLabel(element, own, wanted)));
  keep(text, (element, wanted) => hasWholeText(element, wanted) || (awaitsText(element, wanted) && counts(element)));
  keep(has_text, (element, part) => includesText(element, textOf(element), part));
  keep(name, (element, wanted) => namesOf(element).some((own) => isSameLabel(element, own, wanted)));
  keep(any_of && oneForEachControl(any_of.flatMap((reading) => findAll(reading, counts))), (element, set) =>
    set.has(element),
  );
  found = found.filter(counts);
  // A wrapper has the text of what it wraps, and often passes its attributes on to it.
  const isAboutContent = selector === undefined && role === undefined && test_id === undefined;
  return isAboutContent || (text !== undefined && role === undefined) ? innermost(found) : found;
}

/**
 * Whether a transparent control will show `wanted` once the pointer is over it.
 * @type {(element: Element, wanted: string) => boolean}
 */
const awaitsText = (element, wanted) =>
  isTransparent(element) && element.matches("a, button") && isSameText(element, element.textContent, wanted);

/** @type {(role: string, wanted: string) => boolean} */
const hasRole = (role, wanted) => role === wanted || (role === "img" && wanted === "image");

/** @type {(element: Element, selector: string) => boolean} */
const matchesSelector = (element, selector) => {
  try {
    return element.matches(selector);
  } catch {
    throw new Obstacle(
      "invalid",
      `\`${selector}\` is not a CSS selector; to find an element by its text, use \`text:\``,
    );
  }
};

/**
 * Two readings of a phrase may find a button and its caption, or a field and its label. That is one control.
 * @param {Element[]} elements
 */
function oneForEachControl(elements) {
  const all = new Set(elements);
  const isPartOfAnother = (/** @type {Element} */ element) =>
    [controlOf(element), ...lineageOf(element).filter(isControl)].some(
      (other) => other && other !== element && all.has(other),
    );
  return new Set(elements.filter((element) => !isPartOfAnother(element)));
}

/**
 * A phrase means what its verb can work on: "click Log in" is about the button, and not the heading above it.
 * @param {Element[]} elements
 * @param {string} verb
 */
function fittest(elements, verb) {
  const [fits] = OPERANDS[verb] ?? [];
  if (fits) return elements.filter((element) => controlFitting(element, fits));
  if (["wait", "scroll", "read"].includes(verb)) return elements;
  const controls = elements.filter((element) => lineageOf(element).some(isControl));
  const buttons = controls.filter((element) => !takesText(element));
  return [buttons, controls].find((found) => found.length > 0) ?? elements;
}

/**
 * What an action would choose among. Only where nothing visible matches does it consider what is out of sight by design.
 * @param {Target} target
 * @param {string} verb
 */
function findFor(target, verb) {
  if (isLoading()) throw new Obstacle("absent");
  const visible = target.any_of ? fittest(findAll(target), verb) : findAll(target);
  if (visible.length > 0 || ["wait", "scroll", "read"].includes(verb)) return visible;
  return findAll(target, verb === "upload" ? (element) => element.matches("input[type=file]") : awaitsHover);
}

/**
 * @param {Target} target
 * @param {string} verb
 */
function findOne(target, verb) {
  const [first, ...others] = findFor(target, verb);
  if (!first) throw new Obstacle("absent");
  if (others.length > 0) throw new Obstacle("ambiguous", listOf([first, ...others]));
  return first;
}

/** @type {(target: Target, verb: string) => number} */
const countFor = (target, verb) => findFor(target, verb).length;

/** @param {Target} target */
function frameFor(target) {
  const element = findOne(target, "read");
  const [frame, ...others] = [element, ...descendantsOf(element)].filter(isFrame);
  if (!frame || others.length > 0) throw new Obstacle("refused", `${mention(element)} is not a frame`);
  return handleOf(frame);
}

/** @param {Element} element */
function isFrame(element) {
  return element.localName === "iframe" || element.localName === "frame";
}

function visibleFrames() {
  return allElements().filter(isFrame).filter(isShown).map(handleOf);
}
