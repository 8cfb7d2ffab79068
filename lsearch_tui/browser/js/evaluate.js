// Runs the caller's script in the page's own world, and answers in JSON text of a bounded size.
// An unbounded answer could make the browser drop the connection.
async (source, limit, element) => {
  const global = (0, globalThis.eval);
  const scoped = element && global("(function (element) { return eval(arguments[1]) })");
  const run = scoped ? (code) => scoped.call(element, element, code) : global;
  const parses = (code) => {
    try {
      run(`throw 0;${code}`);
    } catch (thrown) {
      return thrown === 0;
    }
  };
  // An object literal first, as a console would; `await` and `return` need a function around them.
  const forms = [source, `(async () => (${source}\n))()`, `(async () => {${source}\n})()`];
  if (/^\s*\{/.test(source)) forms.unshift(`(${source}\n)`);
  else if (/^\s*await\b/.test(source)) forms.shift();
  let result = await run(forms.find(parses) ?? source);
  if (element && typeof result === "function") result = await result.call(element, element);

  const described = (value) => ({ type: typeof value, description: String(value).slice(0, 1000) });
  const plain = (value) => {
    if (["bigint", "function", "symbol"].includes(typeof value)) return described(value);
    if (typeof value === "number" && !Number.isFinite(value)) return described(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Node) return { type: "node", description: value.nodeName.toLowerCase() };
    if (value instanceof Error || value instanceof RegExp) return described(value);
    return !Array.isArray(value) && typeof value[Symbol.iterator] === "function" ? [...value] : value;
  };

  const TOO_LARGE = {};
  let size = 0;
  const count = (key, given) => {
    const value = plain(given);
    size += typeof value === "string" ? value.length + 1 : 2;
    if (size > limit || (Array.isArray(value) && value.length > limit)) throw TOO_LARGE;
    return value;
  };
  try {
    const text = JSON.stringify(result === undefined ? { type: "undefined" } : result, count) ?? "null";
    return text.length > limit ? null : text;
  } catch (thrown) {
    if (thrown === TOO_LARGE) return null;
    throw thrown;
  }
};
