// Calls a function of an installed module. JSON text crosses the wire faster than objects do.
async (request) => {
  const [module, name, args] = JSON.parse(request);
  const installed = globalThis[Symbol.for("lsearch")] ?? {};
  const found = installed[module];
  if (!found) return JSON.stringify({ onlyInstalled: Object.keys(installed) });
  try {
    return JSON.stringify({ value: await found[name](...args) });
  } catch (error) {
    const ours = typeof error?.code === "string";
    return JSON.stringify({ error: ours ? error : { code: "javascript_error", message: String(error) } });
  }
};
