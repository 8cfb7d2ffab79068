// Requests made with the browser's cookies. The driver follows redirects, checking each one.
() => {
  const base64 = (blob) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(blob);
    });

  const readBody = async (response, maxBytes) => {
    const reader = response.body?.getReader();
    const chunks = [];
    const refuse = () => {
      reader.cancel();
      throw { code: "too_large", message: `The response is over ${maxBytes.toLocaleString("en")} bytes.` };
    };
    if (reader && response.headers.get("content-length") > maxBytes) refuse();
    for (let size = 0, next; reader && !(next = await reader.read()).done; ) {
      chunks.push(next.value);
      if ((size += next.value.length) > maxBytes) refuse();
    }
    return chunks.length ? base64(new Blob(chunks)) : "";
  };

  const start = (url, { method, headers, body, redirect, cache, ms }) => {
    const signal = AbortSignal.timeout(ms);
    return { signal, answer: fetch(url, { method, headers, body, redirect, cache, signal, credentials: "include" }) };
  };

  // In a document that was made for this GET. The next `send` takes it over.
  let begun = null;
  const begin = (url, options) => {
    if (window === top && location.href.startsWith(`${new URL(url).origin}/`)) begun = { url, ...start(url, options) };
  };

  const exchange = async (answer, maxBytes) => {
    const response = await answer;
    if (response.type === "opaqueredirect") return null;
    return {
      url: response.url,
      status: response.status,
      statusText: response.statusText,
      headers: Object.fromEntries(response.headers),
      body: maxBytes === null ? (response.body?.cancel(), "") : await readBody(response, maxBytes),
    };
  };

  const send = (url, options) => {
    const { signal, answer } = begun?.url === url && options.method === "GET" ? begun : start(url, options);
    begun = null;
    return exchange(answer, options.maxBytes).catch((error) => {
      throw signal.aborted ? { code: "timeout", message: "Timed out waiting for the response." } : error;
    });
  };

  return { begin, send, base64 };
};
