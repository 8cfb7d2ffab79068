// Hands a tab's site rules to the Firefox add-on (bidi/addon/), and says whether it took them.
() => {
  const hand = (channel, rules, ms) =>
    new Promise((resolve) => {
      addEventListener(`${channel}-held`, () => resolve(true), { once: true });
      setTimeout(resolve, ms, false);
      const isUnheard = dispatchEvent(new CustomEvent(channel, { detail: rules, cancelable: true }));
      if (isUnheard) resolve(false);
    });
  return { hand };
};
