// Reading one element. Apart from reading.js, so that most reads never install what it needs.
(use) => ({
  serialise: (hold, options) => use("readable").serialise(use("targets").element(hold), options),
});
