// biome-ignore lint/suspicious/noExplicitAny: the WebExtension API's types are not installed.
declare const browser: any;
/** The secret name of the add-on's events, from channel.js, which rules_addon.py writes. */
declare const CHANNEL: string;
