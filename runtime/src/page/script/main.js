// The entry module. It runs in every document before the page's own scripts, and exports what the runtime calls.

// It comes first, since every other module uses what it defines.
import "./members.js";
import { aim, dropPoint, pointThrough, scrollToEdge } from "./aim.js";
import { awaitCalm, noteStir, watchInput } from "./calm.js";
import { noteChanges, watchTyping } from "./changes.js";
import { aimAtOption, beginSearch, beginSelect } from "./choices.js";
import { copyPage } from "./copy.js";
import { describeFrame, describeLine } from "./describe.js";
import { dropZoneOf, showsDrop } from "./drops.js";
import { beginInput, requireChecked } from "./fields.js";
import { beginTyping, selectText } from "./focus.js";
import { isDraggingNatively, lowerGuard, raiseGuard, watchPointer } from "./guard.js";
import { noteInsertions } from "./handlers.js";
import { hintFor } from "./hints.js";
import { nextFrameAndTask, noteMotion, watchScrolling } from "./motion.js";
import { beginAction, observe } from "./observe.js";
import { outline } from "./outline.js";
import { endPick, pickedLine, pollPick } from "./pick.js";
import { areaOf, areasFor, beginPose, coveredAreas, endPose } from "./pictures.js";
import { pointOnPath, revealPoint } from "./points.js";
import { redrawPage } from "./redraw.js";
import { coverSecrets, typedFields, uncoverSecrets } from "./secrets.js";
import { nextSlide } from "./sliders.js";
import { restoreStorage, saveStorage } from "./storage.js";
import { countFor, frameFor, handlesFor, visibleFrames } from "./targets.js";
import { isAtRest, letPageAnswer } from "./timers.js";
import { noteAwaited, noteToastCandidates } from "./toasts.js";
import { transition } from "./transitions.js";
import { afterKey, endEntry, watchKeys } from "./typing.js";
import { scrollToRow } from "./undrawn.js";

export { answer } from "./answer.js";
export { peekElement } from "./handles.js";

/** @type {Calls} As `calls.rs` declares them. */
export const calls = {
  afterKey,
  aim,
  aimAtOption,
  areaOf,
  areasFor,
  awaitCalm,
  beginAction,
  beginInput,
  beginPose,
  beginSearch,
  beginSelect,
  beginTyping,
  copyPage,
  countFor,
  coverSecrets,
  coveredAreas,
  describeFrame,
  describeLine,
  dropPoint,
  dropZoneOf,
  endEntry,
  endPick,
  endPose,
  frameFor,
  handlesFor,
  hintFor,
  isAtRest,
  isDraggingNatively,
  letPageAnswer,
  lowerGuard,
  nextFrameAndTask,
  nextSlide,
  noteAwaited,
  observe,
  outline,
  pickedLine,
  pointOnPath,
  pointThrough,
  pollPick,
  raiseGuard,
  redrawPage,
  requireChecked,
  restoreStorage,
  revealPoint,
  saveStorage,
  scrollToEdge,
  scrollToRow,
  selectText,
  showsDrop,
  transition,
  typedFields,
  uncoverSecrets,
  visibleFrames,
};

/** Firefox calls it again when a window that is kept gets another document. */
export function watchDocument() {
  new MutationObserver((records) => {
    noteMotion(records);
    noteInsertions(records);
    noteStir();
    noteChanges(records);
    noteToastCandidates(records);
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  watchScrolling();
  watchPointer();
  watchInput();
  watchTyping();
  watchKeys();
}

watchDocument();
