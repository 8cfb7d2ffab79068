// Runs the caller's script in the page's own world, and answers in JSON text of a bounded size.
// An unbounded answer could make the browser drop the connection.
// A page may have replaced any built-in, so this leans on syntax, and tries the few that it needs.
async (source, limit, element, compiled) => {
  const works = (trial) => {
    try {
      return trial();
    } catch {
      return false;
    }
  };

  // Only `eval` gives the last statement's value by itself.
  const compile = (body) => (() => {}).constructor("element", body);
  const withoutEval = (code) => {
    for (let at = 0; at < code.length; at++) {
      if (at && code[at - 1] !== ";" && code[at - 1] !== "\n" && code[at - 1] !== "}") continue;
      let [head, last] = ["", ""];
      for (let n = 0; n < code.length; n++) n < at ? (head += code[n]) : (last += code[n]);
      const found = works(() => compile(`${head}\n;return (${/^([^]*?)[\s;]*$/.exec(last)[1]}\n)`));
      if (found) return found(element);
    }
    return compile(code)(element);
  };
  const global = globalThis.eval;
  const hasEval = !compiled && works(() => global("(function (it) { return eval('it') })")(7) === 7);
  const scoped = hasEval && element && global("(function (element) { return eval(arguments[1]) })");
  const run = scoped ? (code) => scoped.call(element, element, code) : hasEval ? global : withoutEval;
  const parses = (code) => {
    if (!hasEval) return works(() => compile(code));
    try {
      run(`throw 0;${code}`);
    } catch (thrown) {
      return thrown === 0;
    }
  };
  // An object literal first, as a console would; `await` and `return` need a function around them.
  const forms = [
    /^\s*\{/.test(source) && `(${source}\n)`,
    !/^\s*await\b/.test(source) && source,
    `(async () => (${source}\n))()`,
    `(async () => {${source}\n})()`,
  ];
  let form = 0;
  while (!compiled && form < forms.length && !(forms[form] && parses(forms[form]))) form++;
  let result = await (compiled ? compiled() : run(forms[form] ?? source));
  if (element && typeof result === "function") result = await result.call(element, element);

  const HEX = "0123456789abcdef";
  const CONTROLS = "\0\x01\x02\x03\x04\x05\x06\x07\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f";
  const escapes = { __proto__: null, '"': '\\"', "\\": "\\\\" };
  for (let code = 0; code < 32; code++) escapes[CONTROLS[code]] = `\\u00${HEX[code >> 4]}${HEX[code % 16]}`;
  const spelled = (text) => {
    let all = "";
    for (let at = 0; at < text.length; at++) all += escapes[text[at]] ?? text[at];
    return `"${all}"`;
  };
  const quoted = works(() => JSON.stringify('é"\n') === '"é\\"\\n"') ? JSON.stringify : spelled;

  const described = (value) => {
    const whole = typeof value === "symbol" ? value.toString() : `${value}`;
    let description = "";
    for (let at = 0; at < whole.length && at < 1000; at++) description += whole[at];
    return { type: typeof value, description };
  };
  const isList = (value) => value instanceof [].constructor;
  const plain = (value) => {
    const type = typeof value;
    if (type === "bigint" || type === "function" || type === "symbol") return described(value);
    if (type === "number" && value - value !== 0) return described(value);
    if (type !== "object" || value === null || isList(value)) return value;
    if (typeof value.cloneNode === "function" && value.nodeType)
      return { type: "node", description: value.nodeName.toLowerCase() };
    const tag = works(() => ({}).toString.call(value));
    if (tag === "[object Date]") return works(() => value.toISOString()) || null;
    if (tag === "[object Number]" || tag === "[object Boolean]" || tag === "[object String]") return value.valueOf();
    if (tag === "[object Error]" || tag === "[object DOMException]" || tag === "[object RegExp]") return described(value);
    return (value.constructor !== {}.constructor && works(() => [...value])) || value;
  };
  // What a page has given to all lists or all objects is no value's own form.
  const ownForm = (value) => {
    const method = typeof value === "object" && value?.toJSON;
    const isOwn = typeof method === "function" && method !== [].toJSON && method !== {}.toJSON && !value.toISOString;
    return isOwn ? value.toJSON() : value;
  };

  const TOO_LARGE = {};
  const MAX_DEPTH = 200;
  const within = { __proto__: null };
  let size = 0;
  const counted = (text) => {
    if ((size += text.length + 1) > limit) throw TOO_LARGE;
    return text;
  };
  const json = (given, depth) => {
    const value = plain(ownForm(given));
    if (typeof value === "string") return counted(value.length > limit ? value : quoted(value));
    if (typeof value !== "object" || value === null) return counted(`${value ?? null}`);
    for (let above = 0; above < depth; above++)
      if (within[above] === given) throw new TypeError("The value has a circular structure, which JSON cannot hold");
    if (depth > MAX_DEPTH || (isList(value) && value.length > limit)) throw TOO_LARGE;
    within[depth] = given;
    let text = counted("");
    if (isList(value)) {
      for (let at = 0; at < value.length; at++) text += (at ? "," : "") + json(value[at], depth + 1);
      return `[${text}]`;
    }
    const own = { __proto__: null, ...value };
    for (const key in own)
      if (own[key] !== undefined) text += `${text && ","}${counted(quoted(key))}:${json(own[key], depth + 1)}`;
    return `{${text}}`;
  };
  try {
    return json(result === undefined ? { type: "undefined" } : result, 0);
  } catch (thrown) {
    if (thrown === TOO_LARGE) return null;
    throw thrown;
  }
};
