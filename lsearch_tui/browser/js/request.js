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

  const exchange = async (url, { method, headers, body, redirect, cache, maxBytes }, signal) => {
    const response = await fetch(url, { method, headers, body, redirect, cache, signal, credentials: "include" });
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
    const signal = AbortSignal.timeout(options.ms);
    return exchange(url, options, signal).catch((error) => {
      throw signal.aborted ? { code: "timeout", message: "Timed out waiting for the response." } : error;
    });
  };

  return { send, base64 };
};
