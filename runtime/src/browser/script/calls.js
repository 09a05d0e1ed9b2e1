// How the runtime calls the other scripts, and how it refers to elements between calls.

/** Why a call cannot do its work. The runtime tries again, unless the kind is `invalid`. */
class Obstacle extends Error {
  /**
   * @param {"absent" | "ambiguous" | "refused" | "invalid"} kind
   * @param {string} message
   */
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

/**
 * The one entry point. It answers in JSON text, which crosses the protocol much faster than objects do.
 * @param {(...args: unknown[]) => unknown} work
 * @param {unknown[]} args
 */
async function answer(work, args) {
  forgetMemos();
  try {
    return JSON.stringify({ Ok: (await work(...args)) ?? null });
  } catch (error) {
    if (error instanceof Obstacle) return JSON.stringify({ Err: { [error.kind]: error.message } });
    throw error;
  }
}

/** @type {Map<unknown, unknown>[]} */
const memos = [];

/**
 * Remembers results for as long as the page cannot have changed: until the next call or frame.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
function memo(compute) {
  /** @type {Map<K, V>} */
  const known = new Map();
  memos.push(known);
  return (key) => {
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = compute(key)));
    return value;
  };
}

function forgetMemos() {
  for (const known of memos) known.clear();
}

/** @type {WeakRef<Element>[]} */
const handles = [];

/** @param {Element} element */
function handleOf(element) {
  return handles.push(new WeakRef(element)) - 1;
}

/** @param {number} handle */
function elementOf(handle) {
  const element = handles[handle]?.deref();
  if (!element?.isConnected) throw new Obstacle("absent");
  return element;
}
