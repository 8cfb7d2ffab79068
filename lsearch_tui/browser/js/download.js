// Catching a file that the page makes itself (blob: or data:), which never touches the network.
(use) => {
  const { base64 } = use("request");
  let armed, file;

  const load = async (url) => (file = await (await fetch(url)).blob());

  // Resolves with the next such file, or with the name and address of a link to one elsewhere.
  const next = (ms) =>
    new Promise((resolve) => {
      armed?.abort();
      armed = new AbortController();
      const signal = AbortSignal.any([armed.signal, AbortSignal.timeout(ms)]);
      signal.onabort = () => resolve(null);
      const onNavigate = (event) => {
        const { url } = event.destination;
        const name = event.downloadRequest ?? "";
        if (!/^(blob|data):/.test(url)) {
          if (event.downloadRequest !== null) resolve({ url, name });
          return;
        }
        event.preventDefault();
        // Begun now, since pages revoke the address as soon as they have clicked it.
        load(url).then(
          ({ size, type }) => resolve({ url: url.slice(0, 10_000), name, size, type }),
          () => resolve(null),
        );
      };
      globalThis.navigation?.addEventListener("navigate", onNavigate, { signal });
    });

  const open = async (url) => {
    const { size, type } = await load(url);
    return { url: url.slice(0, 10_000), name: "", size, type };
  };
  const read = (start, length) => base64(file.slice(start, start + length));
  const stop = () => {
    armed?.abort();
    file = null;
  };

  return { next, open, read, stop };
};
