// What an element is, what it is called, and what state it is in.

const TOGGLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const FIELD_ROLES = new Set(["textbox", "searchbox", "spinbutton", "slider", "combobox"]);
const CONTROL_ROLES = new Set([
  ...TOGGLE_ROLES,
  ...FIELD_ROLES,
  "button",
  "link",
  "menuitem",
  "option",
  "tab",
  "treeitem",
]);
const NATIVE_FIELD =
  "input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]), select, textarea";
const TEST_ID_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** Empty for an element that has no role. */
const roleOf = memo((/** @type {Element} */ element) => {
  if (!element.hasAttribute("role")) {
    if (element.matches("input[type=file]")) return "button";
    if (element.matches("th[scope=row]")) return "rowheader";
    if (element.localName === "p") return "paragraph";
    if (isEditingHost(element)) return "textbox";
  }
  const role = accessibility.getRole(element) ?? (element.matches(NATIVE_FIELD) ? "textbox" : "");
  return ["presentation", "none", "generic"].includes(role) ? "" : role;
});

/** @param {Element} element */
function isEditingHost(element) {
  const mayBe = element.hasAttribute("contenteditable") || element === document.body;
  return mayBe && element instanceof HTMLElement && element.isContentEditable;
}

/** Whether an element without a control's role still invites a click or a drag. */
const looksClickable = memo((/** @type {Element} */ element) => {
  if (isWholePage(element) || element instanceof HTMLLabelElement) return false;
  if (element.matches("[onclick], [ondblclick], [onmousedown], [draggable=true]")) return true;
  const [parent, { cursor }] = [parentOf(element), styleOf(element)];
  return ["pointer", "grab", "move"].includes(cursor) && parent !== null && styleOf(parent).cursor !== cursor;
});

/** @param {Element} element */
function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element)) || looksClickable(element);
}

/** @param {Element} element */
function testIdOf(element) {
  return TEST_ID_ATTRIBUTES.map((name) => element.getAttribute(name)).find((id) => id !== null);
}

/** The accessible name. */
const nameOf = memo((/** @type {Element} */ element) => {
  if (isNamedByPlainText(element)) return textOf(element);
  if (element.matches(NATIVE_FIELD)) {
    return labelsOf(element)[0] ?? tidy(element.getAttribute("title") ?? placeholderOf(element) ?? "");
  }
  return (
    tidy(accessibility.computeAccessibleName(element)) ||
    tidy(accessibility.computeAccessibleName(element, { computedStyleSupportsPseudoElements: true }))
  );
});

/**
 * The common case, in which the full computation would search the whole page for labels once for each button.
 * @param {Element} element
 */
function isNamedByPlainText(element) {
  const named = "[aria-label], [aria-labelledby], [aria-hidden], [alt], input, select, textarea";
  if (!element.matches("a[href], button") || element.matches(named) || element.querySelector(named)) return false;
  return (
    labelElementsOf(element).length === 0 && textOf(element) !== "" && textOf(element) === tidy(element.textContent)
  );
}

/**
 * Every name that the element answers to. A control also answers to its text without its icons.
 * @param {Element} element
 */
function namesOf(element) {
  const showsName = isControl(element) && !element.matches(`${NATIVE_FIELD}, [aria-label], [aria-labelledby]`);
  return showsName && !FIELD_ROLES.has(roleOf(element)) ? [nameOf(element), textOf(element)] : [nameOf(element)];
}

const labelsByControl = memo((/** @type {Node} */ root) => {
  const labels = root instanceof Document || root instanceof ShadowRoot ? root.querySelectorAll("label") : [];
  return Map.groupBy(labels, (label) => /** @type {Element | undefined} */ (label.control ?? fieldAfter(label)));
});

/**
 * The field that a label stands before, where the page forgot to connect the two.
 * @param {HTMLLabelElement} label
 */
function fieldAfter(label) {
  const next = label.nextElementSibling ?? label.parentElement?.nextElementSibling;
  if (!next || next.matches("label") || next.querySelector("label")) return undefined;
  const fields = [next, ...descendantsOf(next)].filter((field) => field.matches(NATIVE_FIELD) || isEditingHost(field));
  return fields.length === 1 || (fields.length === 2 && hasOwnList(fields[0])) ? fields[0] : undefined;
}

/** @param {Element} element */
function labelElementsOf(element) {
  return labelsByControl(element.getRootNode()).get(element) ?? [];
}

/**
 * The field that a label is for.
 * @param {Element} element
 */
function controlOf(element) {
  const label = closest(element, "label");
  return label instanceof HTMLLabelElement ? (label.control ?? fieldAfter(label)) : undefined;
}

/**
 * Also the text of a label that only screen readers get.
 * @param {Node} node
 * @returns {string}
 */
function labelText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  if (node.matches(`${NATIVE_FIELD}, [aria-hidden=true]`) || displayOf(node) === "none") return "";
  const text = nodesOf(node).map(labelText).join("");
  return flowsInline(node) ? text : ` ${text} `;
}

/**
 * The texts that label an element, the one that names it first.
 * @param {Element} element
 */
function labelsOf(element) {
  const referred = element.hasAttribute("aria-labelledby") ? accessibility.computeAccessibleName(element) : "";
  const labels = [referred, element.getAttribute("aria-label") ?? "", ...labelElementsOf(element).map(labelText)];
  return labels.map(tidy).filter(Boolean);
}

/** @param {Element} element */
function placeholderOf(element) {
  return element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? undefined;
}

/**
 * Undefined for what is no field.
 * @param {Element} element
 */
function fieldValueOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement && element.matches(NATIVE_FIELD) && checkedOf(element) === undefined) {
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    // A UI kit's select keeps its input empty and draws the choice beside it.
    return element.value || (element.matches("[role=combobox]") ? textOf(frameworkOf(element)) : "");
  }
  const drawn = FIELD_ROLES.has(roleOf(element)) ? textOf(element) : undefined;
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? drawn;
}

/**
 * The box that a UI kit draws around a field: the outermost close ancestor that holds no label and no other field.
 * @param {Element} field
 */
function frameworkOf(field) {
  const isOwn = (/** @type {Element} */ box) =>
    !isWholePage(box) &&
    !box.matches("label, form") &&
    boxOf(box).height <= 2 * boxOf(field).height + 16 &&
    descendantsOf(box).every((other) => other === field || !other.matches(`${NATIVE_FIELD}, label`));
  return lineageOf(field).slice(1, 4).findLast(isOwn) ?? field;
}

/**
 * Undefined for what cannot be checked.
 * @param {Element} element
 */
function checkedOf(element) {
  // A UI kit's switch cancels the click on its input, so only the attribute follows the state.
  const isNative = element.matches("[type=checkbox], [type=radio]") && !element.matches("[role=switch][aria-checked]");
  if (isNative && element instanceof HTMLInputElement) return element.checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  return state !== null || TOGGLE_ROLES.has(roleOf(element)) ? state === "true" : undefined;
}

/** @param {Element} element */
function isDisabled(element) {
  const control = element.matches(NATIVE_FIELD) ? element : (controlOf(element) ?? element);
  return (
    closest(control, ":disabled:not(fieldset), [aria-disabled=true]") !== undefined || control.matches(":disabled")
  );
}

/**
 * An element in a message: `button "Save"`, `<div id="overlay">`.
 * @param {Element} element
 */
function mention(element) {
  const [role, text] = [roleOf(element), nameOf(element) || textOf(element)];
  const mark = ["id", "class"].find((name) => element.getAttribute(name));
  const tag = `<${element.localName}${mark ? ` ${mark}="${element.getAttribute(mark)}"` : ""}>`;
  const kind = role && text ? role : tag;
  return text ? `${kind} ${quote(text)}` : kind;
}

/**
 * A text is quoted whole or not at all, because a secret that is cut short can no longer be recognised and hidden.
 * @param {string} text
 */
function quote(text) {
  return text.length <= 200 ? `"${text}"` : `with ${text.length} characters of text`;
}
