// Holds to the site rules what WebDriver BiDi cannot: a popup's first request, and the requests of
// workers that belong to no tab. It decides alone, so no tab ever waits for lsearch.
// The matching follows base/sites.py.
const OPENER_PATIENCE_MS = 500;
const DOCUMENTS = ["main_frame", "sub_frame", "object"];
const rulesByTab = new Map();
const tabsByOrigin = new Map();
const closedTabs = new Set();
const ownTabs = new Set(); // the person's, as far as is known

function plainHost(hostname) {
  const mapped = /^\[::ffff:([\da-f]{1,4}):([\da-f]{1,4})\]$/.exec(hostname);
  const halves = mapped?.slice(1).map((half) => parseInt(half, 16));
  return halves?.flatMap((half) => [half >> 8, half & 255]).join(".") ?? hostname.replace(/\.+$/, "");
}

function plainPath(path) {
  const bytes = (run) => Uint8Array.fromHex(run.replaceAll("%", ""));
  const decoded = path.replace(/(%[\da-f]{2})+/gi, (run) => new TextDecoder().decode(bytes(run)));
  return `${decoded.toLowerCase()}/`.replace(/\/+/g, "/");
}

function refuses({ block, allow, exempt }, request) {
  const url = new URL(request.url);
  const host = plainHost(url.hostname);
  const port = Number(url.port || (/^(https|wss):/.test(url.protocol) ? 443 : 80));
  const matches = (site) =>
    (host.endsWith(`.${site.host}`) || (host === site.host && !site.subdomains_only)) &&
    (site.port ?? port) === port &&
    plainPath(url.pathname).startsWith(plainPath(site.path));
  if (block.some(matches)) return true;
  if (exempt.some(matches)) return false;
  return DOCUMENTS.includes(request.type) && !allow.every((sites) => sites.some(matches));
}

function noteOrigin(tab, url) {
  const { origin } = new URL(url);
  const open = [...(tabsByOrigin.get(origin) ?? [])].filter((other) => !closedTabs.has(other));
  tabsByOrigin.set(origin, new Set([...open, tab]));
}

function inherit(tab, opener) {
  if (rulesByTab.has(opener) && !rulesByTab.has(tab)) rulesByTab.set(tab, rulesByTab.get(opener));
}

async function judgeNewcomer(request) {
  // Word of who opened a tab can come after its first request.
  await new Promise((resolve) => setTimeout(resolve, OPENER_PATIENCE_MS));
  if (!rulesByTab.has(request.tabId)) ownTabs.add(request.tabId);
  return judge(request);
}

function judge(request) {
  const { tabId, originUrl } = request;
  const rules = rulesByTab.get(tabId);
  if (rules) {
    if (DOCUMENTS.includes(request.type)) noteOrigin(tabId, request.url);
    return { cancel: refuses(rules, request) };
  }
  if (tabId < 0) {
    const tabs = [...(tabsByOrigin.get(URL.parse(originUrl)?.origin) ?? [])];
    return { cancel: tabs.some((tab) => rulesByTab.has(tab) && refuses(rulesByTab.get(tab), request)) };
  }
  const isInDoubt = !ownTabs.has(tabId) && [...rulesByTab.values()].some((any) => refuses(any, request));
  return isInDoubt ? judgeNewcomer(request) : {};
}

browser.webRequest.onBeforeRequest.addListener(judge, { urls: ["*://*/*"] }, ["blocking"]);
browser.webNavigation.onCreatedNavigationTarget.addListener((it) => inherit(it.tabId, it.sourceTabId));
browser.tabs.onRemoved.addListener((tab) => {
  ownTabs.delete(tab);
  // A worker outlives its last tab for a while, and keeps that tab's rules until another comes.
  closedTabs.add(tab);
  setTimeout(() => {
    closedTabs.delete(tab);
    rulesByTab.delete(tab);
    for (const [origin, tabs] of tabsByOrigin) if (tabs.delete(tab) && !tabs.size) tabsByOrigin.delete(origin);
  }, 60_000);
});
browser.runtime.onMessage.addListener((words, { tab }) => (typeof words === "string" ? setRules(words, tab) : undefined));

async function setRules(rules, tab) {
  rulesByTab.set(tab.id, JSON.parse(rules));
  for (const { url } of await browser.webNavigation.getAllFrames({ tabId: tab.id })) noteOrigin(tab.id, url);
}
