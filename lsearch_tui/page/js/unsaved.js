// Whether a document would ask before it is left.
() => {
  function objectsToLeaving() {
    // A browser lets only a page that has had input ask.
    if (navigator.userActivation?.hasBeenActive === false) return false;
    const event = document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    return !dispatchEvent(event) || !!event.returnValue;
  }

  return { objectsToLeaving };
};
