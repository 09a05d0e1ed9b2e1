// Has a document pose for a picture that is compared with a baseline, and tells where things are in it.

import { elementOf } from "./handles.js";
import { nextFrame } from "./motion.js";
import { Obstacle } from "./obstacle.js";
import { isInViewport } from "./rendering.js";
import { coveredBoxes } from "./secrets.js";
import { adoptedSheetsOf } from "./sheets.js";
import { findFor } from "./targets.js";
import { allElements, boxOf } from "./tree.js";

/** @type {(() => void)[]} */
let undoings = [];

/**
 * Hides the caret, and holds endless animations at their start.
 * @param {boolean} fromTop Whether to scroll there, so that what is fixed or sticky is always in the same place.
 * @returns {Promise<Layout>}
 */
export async function beginPose(fromTop) {
  endPose();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { caret-color: transparent !important }");
  document.adoptedStyleSheets = [...adoptedSheetsOf(document), sheet];
  undoings.push(() => (document.adoptedStyleSheets = adoptedSheetsOf(document).filter((other) => other !== sheet)));
  const roots = [document, ...allElements().flatMap(({ shadowRoot }) => shadowRoot ?? [])];
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    const { currentTime, playState, effect } = animation;
    if (playState !== "running" || effect?.getComputedTiming().endTime !== Infinity) continue;
    // Unlike `pause()`, this leaves the style sheet in charge of the animation.
    const rate = animation.playbackRate;
    Object.assign(animation, { playbackRate: 0, currentTime: 0 });
    undoings.push(() => Object.assign(animation, { currentTime, playbackRate: rate }));
  }
  if (fromTop) {
    const [left, top] = [scrollX, scrollY];
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    undoings.push(() => scrollTo({ left, top, behavior: "instant" }));
  }
  await nextFrame();
  if (document.fonts.status === "loading") throw new Obstacle("refused", "a font is still loading");
  if ([...document.images].some((image) => !image.complete && isInViewport(boxOf(image)))) {
    throw new Obstacle("refused", "an image is still loading");
  }
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    page: { x: 0, y: 0, width: scrollWidth, height: scrollHeight },
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
  };
}

export function endPose() {
  for (const undo of undoings) undo();
  undoings = [];
}

/** @type {(element: Handle) => Area} */
export const areaOf = (element) => plain(boxOf(elementOf(element)));

/** @type {(target: Target) => Area[]} */
export const areasFor = (target) => findFor(target, "anything").map((element) => plain(boxOf(element)));

export const coveredAreas = () => coveredBoxes().map(plain);

/** @type {(box: DOMRect) => Area} */
const plain = ({ x, y, width, height }) => ({ x, y, width, height });
