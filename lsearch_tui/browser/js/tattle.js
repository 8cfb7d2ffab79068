// Runs in the page's own world before its scripts, and tells unveil.js of each listener and
// closed shadow root that they add. A proxy keeps each function's name and native look.
(channel) => {
  const { apply } = Reflect;
  const [Told, dispatch] = [CustomEvent, dispatchEvent.bind(window)];
  const after = (prototype, name, observe) => {
    prototype[name] = new Proxy(prototype[name], {
      apply(native, self, args) {
        const result = apply(native, self, args);
        observe(self, args[0], result);
        return result;
      },
    });
  };
  const tell = (kind, detail) => dispatch(new Told(`${channel}:${kind}`, { detail }));
  after(EventTarget.prototype, "addEventListener", (self, type) => typeof type === "string" && tell(type, self));
  after(Element.prototype, "attachShadow", (_, __, root) => root.mode === "closed" && tell("#root", root));
};
