// In the page's own world: logs each call for which the browser may ask the person's permission.
// No protocol reports such a prompt. page/prompts.py reads the log.
() => {
  // A page may have silenced its console.
  const { debug } = Reflect.get(console, "context")?.() ?? console;
  /** @param {MediaStreamConstraints} [wanted] */
  const devices = (wanted) => [wanted?.video && "camera", wanted?.audio && "microphone"];
  /** @type {Record<string, string | typeof devices>} */
  const calls = {
    "Geolocation.getCurrentPosition": "geolocation",
    "Geolocation.watchPosition": "geolocation",
    "Notification.requestPermission": "notifications",
    "PushManager.subscribe": "notifications",
    "MediaDevices.getUserMedia": devices,
    "MediaDevices.getDisplayMedia": "screen",
    "Clipboard.read": "clipboard-read",
    "Clipboard.readText": "clipboard-read",
    "Navigator.requestMIDIAccess": "midi",
    "Bluetooth.requestDevice": "device",
    "HID.requestDevice": "device",
    "Serial.requestPort": "device",
    "USB.requestDevice": "device",
  };
  for (const [path, needs] of Object.entries(calls)) {
    const [type, method] = path.split(".");
    const made = Reflect.get(globalThis, type);
    const holder = made?.[method] ? made : made?.prototype;
    if (!holder?.[method]) continue;
    /** @type {ProxyHandler<() => unknown>} */
    const handler = {
      apply(call, self, args) {
        for (const name of typeof needs === "string" ? [needs] : needs(args[0]))
          if (name && typeof debug === "function") debug(`lsearch: the page asks for permission: ${name}`);
        return Reflect.apply(call, self, args);
      },
    };
    Reflect.set(holder, method, new Proxy(holder[method], handler));
  }
};
