// Listening to real input ahead of the page's own handlers, for a limited time.
() => {
  // Returns the function that stops it. It also stops by itself, so that a command that dies
  // leaves the page to its person.
  function listen(listeners, lifetime, target = window) {
    const trusted = Object.entries(listeners).map(([type, listener]) => [
      type,
      (event) => event.isTrusted && listener(event),
    ]);
    for (const [type, listener] of trusted) target.addEventListener(type, listener, true);
    const timer = setTimeout(stop, lifetime);
    function stop() {
      clearTimeout(timer);
      for (const [type, listener] of trusted) target.removeEventListener(type, listener, true);
    }
    return stop;
  }

  return { listen };
};
