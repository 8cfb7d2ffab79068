/** An element as the survey walked it, with what is drawn inside it. */
type Walked = { element: HTMLElement; children: (Walked | Text)[]; isFolded: boolean };

/** A control or a frame that the survey found. `entry` is what a snapshot says of it. */
type Item = {
  element: HTMLElement;
  role: string;
  name: string;
  naming: string;
  box: DOMRect;
  isFrame?: boolean;
  traits: Record<string, boolean>;
  entry: Record<string, unknown>;
};

/** An element on the way down, with what it passes on to the text inside it. */
type View = {
  element: HTMLElement;
  outer: View | null;
  isFolded: boolean;
  isMuted?: boolean;
  isFallback?: boolean;
  /** It is the content of one of a row's controls. */
  isHeld?: boolean;
  inRow?: boolean;
  rich?: boolean;
  rank: number;
  said?: { name: string; at: number; isWhole: boolean } | null;
  lead: string;
};

/** Where some of a line is drawn. */
type Place = { node: Text | Element; from?: number; to?: number; box?: DOMRect };

/** `rank` is 2 for what may never be cut, and 1 for what should not be. */
type Line = { parts: (string | Item)[]; view: View; first: Place; last: Place; rank: number };
