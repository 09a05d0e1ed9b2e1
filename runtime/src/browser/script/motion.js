// Whether an element holds still. A frame is waited for only when something may be moving.

/** How long after a change the page may still be in the middle of a scripted animation, in milliseconds. */
const RESTLESS_MS = 60;
const MOVING_PROPERTY =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height))/i;

let lastChange = Infinity;
/** @type {WeakMap<Node, number>} */
const lastRestyled = new WeakMap();

/** @param {MutationRecord[]} records */
function noteMotion(records) {
  lastChange = performance.now();
  for (const { attributeName, target } of records) if (attributeName === "style") lastRestyled.set(target, lastChange);
}

function watchScrolling() {
  addEventListener("scroll", () => noteMotion([]), { capture: true, passive: true });
}

/** A frame that is off the screen draws nothing, so a timer stands by. */
async function nextFrame() {
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
  forgetMemos();
}

/** Lets what the page has queued run. Unlike a timer, a message is not throttled. */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

async function nextFrameAndTask() {
  await nextFrame();
  await nextTask();
}

/** @param {Element} element */
async function holdsStill(element) {
  const lineage = lineageOf(element);
  if (lineage.some((box) => box.getAnimations().some(isUnderWay))) return false;
  const isPlaying = document.getAnimations().some(({ playState }) => playState === "running");
  const start = performance.now();
  if (start - lastChange > RESTLESS_MS && !isPlaying) return true;

  const before = centreOf(boxOf(element));
  const wasRestyled = (/** @type {Element} */ box) =>
    performance.now() - (lastRestyled.get(box) ?? -Infinity) < RESTLESS_MS;
  do {
    await nextFrame();
    const { x, y } = centreOf(boxOf(element));
    if (Math.hypot(x - before.x, y - before.y) > 0.1) return false;
  } while (lineage.some(wasRestyled) && performance.now() - start < RESTLESS_MS);
  return true;
}

/**
 * Whether an animation moves its element and will end. Its first frames may move too little to be measured.
 * @param {Animation} animation
 */
function isUnderWay({ playState, effect, timeline }) {
  if (playState !== "running" || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
  const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVING_PROPERTY.test(name)));
  return moves && effect.getComputedTiming().endTime !== Infinity;
}

/** @param {DOMRect} box */
function centreOf(box) {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
