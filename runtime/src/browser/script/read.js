// Reading the page, for checks and extractions.

/**
 * What the target finds now, and what it would have found in the toasts that have gone.
 * @param {Target} target
 * @param {string} expected
 */
function read(target, expected) {
  if (target.within && findAll(target.within).length + findVanished(target.within).length === 0)
    throw new Obstacle("absent");
  const found = findFor(target, "read");
  const [only] = found.length === 1 ? found : [];
  return {
    count: found.length,
    listed: found.length > 1 ? listOf(found) : found.map(mention).join(),
    only: only && readingOf(only, target, expected),
    vanished: findVanished(target).map(({ element, text }) => compared(element, text, expected)),
  };
}

/** @type {(element: Element, text: string, expected: string) => { text: string, equals: boolean, contains: boolean }} */
const compared = (element, text, expected) => ({
  text,
  equals: isSameText(element, text, expected),
  contains: includesText(element, text, expected),
});

/**
 * @param {Element} element
 * @param {Target} target
 * @param {string} expected
 */
function readingOf(element, target, expected) {
  const isStretch = (/** @type {string | Element} */ part) =>
    typeof part === "string" && target.text !== undefined && isSameText(element, part, target.text);
  const stretch = /** @type {string | undefined} */ (partsOf(element).find(isStretch));
  const field = controlFitting(element, (other) => fieldValueOf(other) !== undefined);
  const toggle = controlFitting(element, (other) => checkedOf(other) !== undefined);
  const chosen = field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ value }) => value) : [];
  return {
    ...compared(element, fieldValueOf(element) ?? stretch ?? textOf(element), expected),
    values: field ? [fieldValueOf(field), ...chosen] : [],
    checked: toggle && checkedOf(toggle),
    enabled: !isDisabled(element),
  };
}

/** @param {boolean} withText */
function facts(withText) {
  if (isLoading()) throw new Obstacle("refused", "the page is still loading");
  return {
    url: location.href,
    title: document.title,
    text: withText && document.documentElement ? textOf(document.documentElement) : "",
    vanished: vanishedToasts().map(({ text }) => text),
  };
}
