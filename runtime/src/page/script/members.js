// A form's fields hide its members: with `<input name="matches">` in it, `form.matches` is that input.
//
// So `make page-script` turns each `.matches` of the bundle into `.$matches`, and likewise for all of `members.json`.
// This module defines those names. The page does not see them, since our scripts have prototypes of their own.

import MEMBERS from "./members.json" with { type: "json" };

/** In Firefox, the document's objects descend from another `Object.prototype` than ours. */
const ROOTS = new Set([Object.prototype, Object.getPrototypeOf(EventTarget.prototype)]);

for (const name of MEMBERS) {
  for (const { prototype } of [Node, Element, HTMLElement]) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(prototype, `$${name}`, member);
  }
  // On anything else, the new name is the old one.
  for (const root of ROOTS) {
    Object.defineProperty(root, `$${name}`, {
      get() {
        return this[name];
      },
      set(value) {
        this[name] = value;
      },
    });
  }
}
