// Passes a tab's site rules from lsearch to the background script, which alone can tell which tab
// this is. Pages do not know the event's name, so they can neither send nor hear it.
addEventListener(CHANNEL, async (event) => {
  event.preventDefault();
  await browser.runtime.sendMessage(event.detail);
  dispatchEvent(new Event(`${CHANNEL}-held`));
});
