// Operating form fields.

/** Inputs that take no typed text, and the form of their values. */
const PICKED_INPUTS = new Map([
  ["date", "2024-12-31"],
  ["time", "23:59"],
  ["datetime-local", "2024-12-31T23:59"],
  ["month", "2024-12"],
  ["week", "2024-W52"],
  ["color", "#ff8800"],
  ["range", "a number on one of its steps"],
]);

/** @param {Element} element */
function takesText(element) {
  const isTextual =
    element.matches(NATIVE_FIELD) && !element.matches("select, [type=checkbox], [type=radio], [type=file]");
  return isTextual || (element instanceof HTMLElement && element.isContentEditable);
}

/** @type {Record<string, [(element: Element) => boolean, string?]>} What each verb works on, and what to say of the rest. */
const OPERANDS = {
  input: [takesText, "takes no text"],
  check: [(element) => checkedOf(element) !== undefined, "cannot be checked"],
  uncheck: [(element) => checkedOf(element) !== undefined, "cannot be unchecked"],
  select: [(element) => element.matches("select, [role=combobox], [role=listbox]")],
  upload: [(element) => element.matches("input[type=file]")],
};

/**
 * The control that a verb means when its target is a label, a caption or a wrapper.
 * @param {Element} element
 * @param {string} verb
 */
function operandOf(element, verb) {
  const [fits, complaint] = OPERANDS[verb] ?? [() => true];
  const operand = controlFitting(element, fits) ?? (verb === "input" && keyCatcherOf(element) ? element : undefined);
  if (!operand && complaint) throw new Obstacle("refused", `${mention(element)} ${complaint}`);
  return operand ?? element;
}

/**
 * @param {Element} element
 * @param {(element: Element) => boolean} fits
 */
function controlFitting(element, fits) {
  const around = [element, controlOf(element), ...lineageOf(element).slice(1, 4)].find((other) => other && fits(other));
  if (around) return around;
  const inside = descendantsOf(element).filter(
    (inner) => fits(inner) && (isVisible(inner) || inner.matches("[type=file]")),
  );
  const outermost = inside.filter((inner) => !inside.some((other) => other !== inner && encloses(other, inner)));
  return outermost.length === 1 ? outermost[0] : undefined;
}

/**
 * A code editor draws its own text, and takes the keys through an element that cannot be seen.
 * @param {Element} editor
 */
function keyCatcherOf(editor) {
  const catchesKeys = (/** @type {Element} */ part) =>
    isRendered(part) && (part.matches("textarea:read-write") || Reflect.get(part, "editContext"));
  const [catcher, ...others] = takesText(editor) ? [] : [editor, ...descendantsOf(editor)].filter(catchesKeys);
  return catcher instanceof HTMLElement && others.length === 0 ? catcher : undefined;
}

/**
 * Focuses a field and selects its content, so that typing replaces it. An input that takes no typing is set here.
 * @param {number} handle
 * @param {string} value
 * @returns {"done" | "selected" | "focused"} How far it got. A code editor selects only on a key press.
 */
function beginInput(handle, value) {
  const catcher = keyCatcherOf(elementOf(handle));
  const field = catcher ?? /** @type {HTMLElement} */ (elementOf(handle));
  if (field.matches("input[readonly], textarea[readonly]"))
    throw new Obstacle("refused", `${mention(field)} is read-only`);
  const host = lineageOf(field).find(isEditingHost);
  (host instanceof HTMLElement && !field.matches(NATIVE_FIELD) ? host : field).focus({ preventScroll: true });
  if (!field.matches(":focus") && !host?.matches(":focus") && document.designMode !== "on") {
    throw new Obstacle("refused", `${mention(field)} does not keep the focus`);
  }
  if (catcher) return "focused";
  if (field instanceof HTMLInputElement && PICKED_INPUTS.has(field.type)) {
    setPickedInput(field, value.trim());
    return "done";
  }
  if (field.matches("[type=number]") && Number.isNaN(Number(value))) {
    throw new Obstacle("invalid", `${mention(field)} takes a number, not "${value}"`);
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  return "selected";
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function setPickedInput(input, value) {
  const before = input.value;
  input.value = value;
  const isKept = ["range", "color"].includes(input.type)
    ? input.value === value.toLowerCase() || input.valueAsNumber === parseFloat(value)
    : input.value !== "" || value === "";
  if (!isKept) {
    input.value = before;
    throw new Obstacle("invalid", `${mention(input)} does not take "${value}"; write ${PICKED_INPUTS.get(input.type)}`);
  }
  announceChange(input);
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * An element that the click made the page replace can no longer tell.
 * @param {number} handle
 * @param {boolean} wanted
 */
function requireChecked(handle, wanted) {
  const element = handles[handle]?.deref();
  if (element?.isConnected && checkedOf(element) !== wanted) {
    throw new Obstacle("refused", `${mention(element)} was clicked, but stayed ${wanted ? "unchecked" : "checked"}`);
  }
}
