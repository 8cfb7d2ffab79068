// Carries words between holding.js and lsearch (js/addon-relay.js), which share no other channel.
// Pages do not know the events' names, so they can neither send nor hear them.
performance.addEventListener(`${CHANNEL}-down`, async (event) => {
  event.preventDefault();
  const { replyTo, words } = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
  const reply = await browser.runtime.sendMessage(JSON.parse(words)).catch(() => null);
  performance.dispatchEvent(new CustomEvent(replyTo, { detail: reply ?? null }));
});
browser.runtime.onMessage.addListener(async (/** @type {string} */ detail) => {
  const isUnheard = performance.dispatchEvent(new CustomEvent(`${CHANNEL}-up`, { detail, cancelable: true }));
  return !isUnheard;
});
