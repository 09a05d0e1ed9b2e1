// The values of IndexedDB as JSON. The tags are those of Playwright's storage-state file, and more for what that lacks.

/** The runtime reads JSON only so deep, and each level of a value takes three. */
const DEEPEST = 30;
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
const CONSTANTS = { undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };

/** @type {(value: object) => string} Such as `Date`. In Firefox the page's values are no instances of our classes. */
const kindOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);
/** @type {(buffer: ArrayBufferLike) => string} Firefox lets us read only a copy of the page's bytes. */
const toBase64 = (buffer) =>
  btoa(Array.from(new Uint8Array(new Uint8Array(buffer)), (byte) => String.fromCharCode(byte)).join(""));
/** @type {(text: string) => ArrayBuffer} */
const fromBase64 = (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer;

/**
 * Like `map`, one at a time: an object must have its number before another refers to it.
 * @type {<T, U>(items: Iterable<T>, convert: (item: T) => Promise<U>) => Promise<U[]>}
 */
const inTurn = async (items, convert) => {
  const converted = [];
  for (const item of items) converted.push(await convert(item));
  return converted;
};

/**
 * It fails on what cannot be copied, with a message that holds no value.
 * @param {any} value
 * @param {Map<unknown, number>} ids Those of the arrays and objects that have been met.
 * @returns {Promise<unknown>}
 */
export async function encode(value, ids = new Map(), depth = 0) {
  const [constant] = Object.entries(CONSTANTS).find(([, it]) => Object.is(it, value)) ?? [];
  if (constant) return { v: constant };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object") return value;
  if (ids.has(value)) return { ref: ids.get(value) };
  if (depth > DEEPEST) throw new Error(`a value is nested more than ${DEEPEST} deep`);
  const inner = (/** @type {unknown} */ part) => encode(part, ids, depth + 1);
  const kind = kindOf(value);
  if (kind === "Array" || kind === "Object") {
    const id = ids.size + 1;
    ids.set(value, id);
    if (Array.isArray(value)) return { id, a: await inTurn(value, inner) };
    return { id, o: await inTurn(Object.entries(value), async ([k, part]) => ({ k, v: await inner(part) })) };
  }
  if (kind === "Date") return { d: value.toJSON() ?? "" };
  if (kind === "RegExp") return { r: { p: value.source, f: value.flags } };
  if (kind === "Error") return { e: { n: value.name, m: value.message } };
  if (kind === "Map") return { map: await inner([...value]) };
  if (kind === "Set") return { set: await inner([...value]) };
  if (kind === "ArrayBuffer") return { ab: { b: toBase64(value) } };
  const [k, Typed] = Object.entries(TYPED_ARRAYS).find(([, { name }]) => name === kind) ?? [];
  if (Typed) return { ta: { k, b: toBase64(Reflect.construct(Typed, [value]).buffer) } };
  if (value instanceof Blob) {
    const { type, name, lastModified } = /** @type {File} */ (value);
    return { blob: { type, name, lastModified, b: toBase64(await value.arrayBuffer()) } };
  }
  if (kind !== "CryptoKey") throw new Error(`it holds a ${kind}`);
  if (!value.extractable) throw new Error("it holds a key that the browser does not give out");
  const jwk = await crypto.subtle.exportKey("jwk", value);
  return { key: { jwk, algorithm: await inner(value.algorithm), usages: value.usages } };
}

/**
 * @param {any} json
 * @param {Map<number, unknown>} known The arrays and objects that have been met, by their numbers.
 * @returns {Promise<any>}
 */
export async function decode(json, known = new Map()) {
  if (typeof json !== "object" || json === null) return json;
  const inner = (/** @type {unknown} */ part) => decode(part, known);
  if (json.a || json.o) {
    const made = json.a ? [] : {};
    known.set(json.id, made);
    const fields = json.o ?? json.a.map((/** @type {unknown} */ v, /** @type {number} */ k) => ({ k, v }));
    // An assignment would take a field called `__proto__` for the prototype.
    for (const { k, v } of fields) Object.defineProperty(made, k, { value: await inner(v), enumerable: true });
    return made;
  }
  if ("v" in json) return Reflect.get(CONSTANTS, json.v);
  if ("ref" in json) return known.get(json.ref);
  if ("d" in json) return new Date(json.d);
  if (json.bi) return BigInt(json.bi);
  if (json.r) return new RegExp(json.r.p, json.r.f);
  if (json.e) return Object.assign(new Error(json.e.m), { name: json.e.n });
  if (json.map) return new Map(await inner(json.map));
  if (json.set) return new Set(await inner(json.set));
  if (json.ab) return fromBase64(json.ab.b);
  if (json.ta) return new (Reflect.get(TYPED_ARRAYS, json.ta.k))(fromBase64(json.ta.b));
  if (json.blob) {
    const parts = [fromBase64(json.blob.b)];
    return json.blob.name === undefined ? new Blob(parts, json.blob) : new File(parts, json.blob.name, json.blob);
  }
  if (json.key) {
    const { jwk, algorithm, usages } = json.key;
    return crypto.subtle.importKey("jwk", jwk, await inner(algorithm), true, usages);
  }
  throw new DOMException("the value has no known tag", "DataError");
}
