// The style sheets that a script has given to a document or a shadow root.

/** Firefox's way from the page's own view of an object back to ours. */
const ourViewOf = Reflect.get(globalThis, "XPCNativeWrapper");

/**
 * In Firefox the list can be read only through the page's own view of its root.
 * @param {Document | ShadowRoot} root
 * @returns {CSSStyleSheet[]}
 */
export function adoptedSheetsOf(root) {
  if (typeof ourViewOf !== "function") return [...root.adoptedStyleSheets];
  return Array.from(Reflect.get(root, "wrappedJSObject").adoptedStyleSheets, (sheet) => ourViewOf(sheet));
}
