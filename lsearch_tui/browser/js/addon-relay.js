// lsearch's end of its talk with the Firefox add-on (bidi/addon/relay.js), in a tab's top document.
// The events go to `performance`, whose listeners outlast a `document.open()`.
() => {
  let isListening = false;

  /**
   * @param {string} channel
   * @param {(words: string) => void} pass
   */
  function listen(channel, pass) {
    if (isListening || window !== top) return;
    isListening = true;
    performance.addEventListener(`${channel}-up`, (event) => {
      event.preventDefault();
      pass(/** @type {CustomEvent<string>} */ (event).detail);
    });
  }

  /**
   * The add-on's reply, or null if it does not hear this document.
   * @param {string} channel
   * @param {string} words
   * @returns {Promise<string | null>}
   */
  const say = (channel, words) =>
    new Promise((resolve) => {
      const replyTo = `${channel}-${Math.random()}`;
      const hear = (/** @type {Event} */ event) => resolve(/** @type {CustomEvent<string>} */ (event).detail);
      performance.addEventListener(replyTo, hear, { once: true });
      const detail = JSON.stringify({ replyTo, words });
      if (performance.dispatchEvent(new CustomEvent(`${channel}-down`, { detail, cancelable: true }))) resolve(null);
    });

  return { listen, say };
};
