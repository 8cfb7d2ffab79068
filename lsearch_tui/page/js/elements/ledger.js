// Which element each session's refs stand for in this document.
//
// Ids count up from 1 and are never given twice. The session's own book turns them into refs.
(use) => {
  const meaning = use("meaning");
  const MAX_LEDGERS = 64;
  const MAX_ENTRIES = 50_000;
  const MAX_MEANINGS = 3;
  const ledgers = new Map();

  const newToken = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

  function open(book) {
    const ledger = ledgers.get(book) ?? {
      token: newToken(),
      last: 0,
      entries: new Map(),
      ids: new WeakMap(),
    };
    ledgers.delete(book);
    ledgers.set(book, ledger);
    if (ledgers.size > MAX_LEDGERS) ledgers.delete(ledgers.keys().next().value);
    return ledger;
  }

  // The id of an item: the one it had when it meant this, as "Save" does again after "Saving…".
  function enter(ledger, item) {
    const earlier = ledger.ids.get(item.element) ?? [];
    const fits = (id) => ledger.entries.has(id) && !meaning.change(ledger.entries.get(id).meaning, item);
    const id = earlier.find(fits) ?? ++ledger.last;
    const known = ledger.entries.get(id);
    if (id !== earlier[0]) {
      const ids = [id, ...earlier.filter((other) => other !== id)];
      for (const old of ids.splice(MAX_MEANINGS)) ledger.entries.delete(old);
      ledger.ids.set(item.element, ids);
    }
    ledger.entries.set(id, {
      element: known?.element ?? new WeakRef(item.element),
      meaning: meaning.note(item),
      naming: item.naming,
      context: item.context,
    });
    return id;
  }

  const idOf = (ledger, element) => ledger.ids.get(element)?.[0];

  function prune({ entries }) {
    for (const [id, entry] of entries) {
      const element = entry.element.deref();
      if (!element || (entries.size > MAX_ENTRIES && !element.isConnected)) entries.delete(id);
    }
  }

  function find({ book, token, id }) {
    const ledger = ledgers.get(book);
    return ledger?.token === token ? ledger.entries.get(id) : undefined;
  }

  return { enter, find, idOf, newToken, open, prune };
};
