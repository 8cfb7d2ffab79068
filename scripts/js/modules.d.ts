/**
 * What a page script's module is given: `use("name")` is what the module name.js returns.
 * Write `@param {Use} use` above the module. Exports are not typed across modules.
 */
// biome-ignore lint/suspicious/noExplicitAny: modules are joined by name at run time, out of tsc's sight.
type Use = (name: string) => Record<string, any>;
