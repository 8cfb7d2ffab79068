// Keeps back what WebDriver BiDi would miss in a tab with a request hook, until lsearch answers:
// a popup's first request, and writes from workers and from documents that are going away.
// What it cannot ask about is cancelled. The other end is bidi/addon_questions.py.
/**
 * @typedef {{requestId: string, url: string, method: string, type: string, tabId: number, originUrl?: string,
 *   cookieStoreId?: string, error?: string, requestHeaders?: {name: string, value: string}[], requestBody?: Body}} Details
 * @typedef {{formData?: Record<string, string[]>, raw?: {bytes?: ArrayBuffer, truncated?: boolean}[]}} Body
 * @typedef {{id: number, origins: Set<string>, inputAt: number, closedAt: number, store?: string, opener?: Held,
 *   syncing?: Promise<string>}} Held `opener` is set until lsearch pauses the tab's requests.
 */
const ASK_AGAIN_MS = 250;
const MOST_UNHEARD = 20;
const MOST_BODY_BYTES = 1_000_000;
const PARTING_MS = 5000;
const WORKER_AFTERLIFE_MS = 300_000;
const [OPENER_WORD_MS, LIKELY_OPENER_WORD_MS] = [500, 5000];
const EVERYWHERE = { urls: ["*://*/*"] };

/** @type {Map<number, Held>} */
const heldTabs = new Map();
/** @type {Set<number>} */
const freeTabs = new Set();
/** @type {Map<number, (answer: string) => void>} */
const unanswered = new Map();
/** @type {Map<string, Body | undefined>} */
const bodies = new Map();
/** @type {Map<string, Held>} The requests whose ends lsearch wants to hear of. */
const followed = new Map();
/** @type {Map<string, number>} The person's latest writes, which a service worker may pass on. */
const freeWrites = new Map();
/** @type {Set<string>} Origins whose workers have opened a WebSocket. No event says that one closed. */
const workerSockets = new Set();
let questions = 0;

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
const originOf = (/** @type {string | undefined} */ url) => URL.parse(url ?? "")?.origin ?? "null";
const isWrite = (/** @type {Details} */ it) => it.type === "websocket" || !/^(GET|HEAD|OPTIONS)$/.test(it.method);

/**
 * @param {Held} tab
 * @param {object} words
 * @returns {Promise<boolean>}
 */
const sendUp = (tab, words) =>
  browser.tabs.sendMessage(tab.id, JSON.stringify(words), { frameId: 0 }).catch(() => false);

/**
 * A question or its answer is lost when the tab changes documents, so it is put until it is answered.
 * @param {Held} tab
 * @param {object} about
 * @returns {Promise<string>}
 */
async function ask(tab, about) {
  const question = ++questions;
  const answered = new Promise((resolve) => unanswered.set(question, resolve));
  let answer = "";
  for (let unheard = 0; !answer && !tab.closedAt && unheard < MOST_UNHEARD; ) {
    const sent = sendUp(tab, { question, ...about }).then((isHeard) => {
      unheard = isHeard ? 0 : unheard + 1;
    });
    answer = await Promise.race([answered, sent.then(() => pause(ASK_AGAIN_MS))]);
  }
  unanswered.delete(question);
  return answer || "refuse";
}

/**
 * As base64, or null if it cannot be shown. Firefox hands over a form as its fields.
 * @param {Body | undefined} body
 */
function shown(body) {
  const fields = Object.entries(body?.formData ?? {}).flatMap(([name, all]) => all.map((value) => [name, value]));
  const parts = body?.formData ? [{ bytes: new TextEncoder().encode(`${new URLSearchParams(fields)}`) }] : body?.raw;
  if (!parts) return body ? null : "";
  let text = "";
  for (const part of parts) {
    if (!part.bytes || "truncated" in part || text.length + part.bytes.byteLength > MOST_BODY_BYTES) return null;
    for (const byte of new Uint8Array(part.bytes)) text += String.fromCharCode(byte);
  }
  return btoa(text);
}

/**
 * @param {Held} tab
 * @param {Details} request
 */
async function askAbout(tab, request) {
  const { requestId, url, method, type, tabId, requestHeaders } = request;
  const body = bodies.get(requestId);
  const about = { requestId, url, method, type, requestHeaders, isTabless: tabId < 0 };
  const answer = await ask(tab, { ...about, body: shown(body), isForm: !!body?.formData });
  if (answer === "follow") followed.set(requestId, tab);
  return { cancel: answer === "refuse" };
}

/** @param {Details} request One that names no tab: a worker's, or a closed tab's. */
async function judgeTabless(request) {
  const origin = originOf(request.originUrl);
  if (request.type === "websocket") workerSockets.add(origin);
  const key = `${request.method} ${request.url}`;
  if (Date.now() - (freeWrites.get(key) ?? 0) < PARTING_MS && freeWrites.delete(key)) return {};
  const tabs = [...heldTabs.values()]
    .filter((it) => (origin === "null" ? it.inputAt : it.origins.has(origin)))
    .filter((it) => !it.store || it.store === request.cookieStoreId)
    .sort((a, b) => b.inputAt - a.inputAt);
  if (!tabs.length) return {};
  const open = tabs.find((it) => !it.closedAt && !it.opener);
  if (open) return askAbout(open, request);
  if (tabs.some((it) => it.inputAt && Date.now() - it.closedAt < PARTING_MS)) return { cancel: true };
  /** @type {{id: number, url: string}[]} */
  const all = await browser.tabs.query({});
  return { cancel: !all.some((it) => !heldTabs.has(it.id) && originOf(it.url) === origin) };
}

/** @param {Details} request */
function judgeWrite(request) {
  if (!isWrite(request)) return {};
  if (request.tabId < 0) return judgeTabless(request);
  const tab = heldTabs.get(request.tabId);
  return tab && request.type !== "main_frame" ? askAbout(tab, request) : {};
}

/** @param {Details} request Word of who opened a tab can come after its first request. */
async function learnOpener({ tabId, originUrl }) {
  const origin = originOf(originUrl);
  const isLikely = [...heldTabs.values()].some((it) => it.inputAt && !it.closedAt && it.origins.has(origin));
  const until = Date.now() + (isLikely ? LIKELY_OPENER_WORD_MS : OPENER_WORD_MS);
  while (!(heldTabs.has(tabId) || freeTabs.has(tabId)) && Date.now() < until) await pause(10);
  if (!heldTabs.has(tabId)) freeTabs.add(tabId);
}

/** @param {Details} request */
async function admit(request) {
  const { tabId, originUrl } = request;
  if (tabId < 0) return {};
  if (!originUrl && !heldTabs.has(tabId)) freeTabs.add(tabId); // No page sent it there.
  if (!(heldTabs.has(tabId) || freeTabs.has(tabId))) await learnOpener(request);
  const tab = heldTabs.get(tabId);
  if (!tab) {
    for (const [key, at] of freeWrites) if (Date.now() - at > PARTING_MS) freeWrites.delete(key);
    if (isWrite(request)) freeWrites.set(`${request.method} ${request.url}`, Date.now());
    return {};
  }
  tab.store = request.cookieStoreId;
  if (request.type.endsWith("_frame") || request.type === "object") tab.origins.add(originOf(request.url));
  if (!tab.opener) return {};
  tab.syncing ??= ask(tab.opener, { type: "popup" });
  const answer = await tab.syncing;
  if (answer === "send") tab.opener = undefined;
  if (answer !== "unknown") return { cancel: answer === "refuse" };
  // lsearch saw no agent open it, so it was opened by hand.
  heldTabs.delete(tabId);
  freeTabs.add(tabId);
  return { cancel: isWrite(request) };
}

/** @param {Details} request */
function onRequest(request) {
  if (!heldTabs.size) return {};
  if (isWrite(request) && !freeTabs.has(request.tabId)) bodies.set(request.requestId, request.requestBody ?? undefined);
  return admit(request);
}

/** @param {Details} request */
function onEnd({ requestId, error }) {
  const tab = followed.get(requestId);
  if (tab) sendUp(tab, { ended: requestId, error });
  followed.delete(requestId);
  bodies.delete(requestId);
}

/**
 * @param {number} id
 * @param {{isHeld: boolean, expectsInput: boolean}} order
 */
async function setHeld(id, { isHeld, expectsInput }) {
  const tab = heldTabs.get(id) ?? { id, origins: new Set(), inputAt: 0, closedAt: 0 };
  if (!isHeld) {
    heldTabs.delete(id);
    freeTabs.add(id);
    return "done";
  }
  heldTabs.set(id, tab);
  freeTabs.delete(id);
  tab.opener = undefined;
  if (expectsInput) tab.inputAt = Date.now();
  /** @type {{url: string}[]} */
  const frames = await browser.webNavigation.getAllFrames({ tabId: id });
  const origins = frames.map((it) => originOf(it.url)).filter((it) => it !== "null");
  for (const origin of origins) tab.origins.add(origin);
  return origins.some((it) => workerSockets.has(it)) ? "socket" : "done";
}

/**
 * @param {{answer?: string, question: number, isHeld?: boolean, expectsInput?: boolean} | string} words
 * @param {{tab: {id: number}}} sender
 */
function onWords(words, { tab }) {
  if (typeof words === "string") return undefined; // Site rules, for background.js.
  const { answer, question, isHeld, expectsInput = false } = words;
  if (isHeld !== undefined) return setHeld(tab.id, { isHeld, expectsInput });
  const resolve = unanswered.get(question);
  if (answer) resolve?.(answer);
  return Promise.resolve(resolve ? "done" : "gone");
}

/** @param {{tabId: number, sourceTabId: number}} opened */
function onOpened({ tabId: id, sourceTabId }) {
  const opener = heldTabs.get(sourceTabId);
  if (heldTabs.has(id)) return;
  if (!opener) return void freeTabs.add(id);
  freeTabs.delete(id);
  // A blank popup has no document to ask through.
  const through = opener.opener ?? opener;
  heldTabs.set(id, { id, origins: new Set(), inputAt: opener.inputAt, closedAt: 0, opener: through });
}

/** @param {number} id */
function onClosed(id) {
  const tab = heldTabs.get(id);
  freeTabs.delete(id);
  if (!tab) return;
  tab.closedAt = Date.now();
  setTimeout(() => heldTabs.delete(id), WORKER_AFTERLIFE_MS);
}

browser.webRequest.onBeforeRequest.addListener(onRequest, EVERYWHERE, ["blocking", "requestBody"]);
// BiDi pauses a request at this same step, so lsearch knows by now whether it has this one.
browser.webRequest.onBeforeSendHeaders.addListener(judgeWrite, EVERYWHERE, ["blocking", "requestHeaders"]);
browser.webRequest.onResponseStarted.addListener(onEnd, EVERYWHERE);
browser.webRequest.onErrorOccurred.addListener(onEnd, EVERYWHERE);
browser.webNavigation.onCreatedNavigationTarget.addListener(onOpened);
browser.tabs.onRemoved.addListener(onClosed);
browser.runtime.onMessage.addListener(onWords);
browser.tabs.query({}).then((/** @type {{id: number}[]} */ all) => {
  for (const { id } of all) if (!heldTabs.has(id)) freeTabs.add(id);
});
