/** `vendor/dom-accessibility-api.js`. */
declare const accessibility: {
  computeAccessibleName(element: Element, options?: { computedStyleSupportsPseudoElements?: boolean }): string;
  getRole(element: Element): string | null;
};

/** The compiler's `Target`. Its `frame` has been dealt with before the script sees it. */
interface Target {
  selector?: string;
  role?: string;
  name?: string;
  label?: string;
  placeholder?: string;
  text?: string;
  test_id?: string;
  has_text?: string;
  near?: string;
  within?: Target;
  nth?: number;
  any_of?: Target[];
}

interface Point {
  x: number;
  y: number;
}

/** The runtime's `Node`, with the element that it stands for. */
interface Line {
  element: Element;
  role: string;
  name: string;
  value?: string;
  states?: string[];
  options?: string[];
  children?: Line[];
  /** The line is one stretch of the element's text, not all of it. */
  partial?: boolean;
  vanished?: boolean;
}

/** One element of a toast, as it was while it could be seen. */
interface Sighting {
  element: Element;
  /** Keeps the attributes that it had. */
  copy: Element;
  ancestors: Element[];
  role: string;
  text: string;
}
