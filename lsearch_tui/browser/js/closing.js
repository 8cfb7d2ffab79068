// A popup that closes itself leaves the debugger's hold with its last requests. So it only goes
// blank, and lsearch closes it once those are decided. This runs in the page's own world.
/** @param {string} blank */
(blank) => {
  const leave = () => location.replace(blank);
  if (top === window) window.close = new Proxy(window.close, { apply: leave });

  // A window of another origin can still close it outright.
  function forbidRequests() {
    const policy = { httpEquiv: "Content-Security-Policy", content: "connect-src 'none'" };
    if (top?.closed) document.head?.append(Object.assign(document.createElement("meta"), policy));
  }
  for (const type of ["visibilitychange", "pagehide"]) addEventListener(type, forbidRequests, true);
};
