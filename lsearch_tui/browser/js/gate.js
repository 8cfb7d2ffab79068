// Runs in a hidden page of our own, which the browser asks before any new tab starts to load.
// It lives in the browser so that the person's tabs start even while lsearch is frozen.
() => {
  const UNCLAIMED_MS = 2000;
  const openers = new Set();
  const held = new Map();
  const releasedEarly = new Set();
  const workers = new Set();
  const replies = new Map();

  let calls = 0;
  const send = (method, params, sessionId) =>
    new Promise((resolve) => {
      replies.set(++calls, resolve);
      cdp.send(JSON.stringify({ id: calls, method, params, sessionId }));
    });

  const letGo = (tab) => {
    const sessionId = held.get(tab);
    if (!held.delete(tab)) return false;
    const running = send("Runtime.runIfWaitingForDebugger", {}, sessionId);
    const detach = () => send("Target.detachFromTarget", { sessionId });
    // A worker hears nothing until its script has loaded, and detaching would drop the message.
    if (workers.delete(tab)) running.then(detach);
    else detach();
    return true;
  };

  const onTab = ({ sessionId, waitingForDebugger, targetInfo: { targetId, openerId, type } }) => {
    held.set(targetId, sessionId);
    if (type === "shared_worker") workers.add(targetId);
    if (releasedEarly.delete(targetId) || !waitingForDebugger) letGo(targetId);
    // A shared worker names no parent, so lsearch gets a moment to claim it.
    else if (type === "shared_worker") setTimeout(letGo, UNCLAIMED_MS, targetId);
    else if (!openers.has(openerId)) letGo(targetId);
  };

  cdp.onmessage = (text) => {
    const message = JSON.parse(text);
    if (message.method === "Target.attachedToTarget") onTab(message.params);
    replies.get(message.id)?.(message);
    replies.delete(message.id);
  };

  const release = (tab) => {
    if (letGo(tab)) return;
    releasedEarly.add(tab);
    setTimeout(() => releasedEarly.delete(tab), 60_000);
  };

  const start = async () => {
    const params = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
    const { error } = await send("Target.setAutoAttach", { ...params, filter: [{ type: "page" }, { type: "shared_worker" }] });
    if (error) throw new Error(error.message);
  };

  const setOpeners = (tabs) => {
    openers.clear();
    tabs.forEach((tab) => openers.add(tab));
  };

  return { start, release, setOpeners };
};
