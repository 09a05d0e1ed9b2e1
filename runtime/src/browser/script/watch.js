// Runs last, before the page's own scripts, and starts what the other scripts need to have seen.

new MutationObserver((records) => {
  noteMotion(records);
  noteSuspects(records);
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
watchScrolling();
watchPointer();
