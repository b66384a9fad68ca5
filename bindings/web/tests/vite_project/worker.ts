import { drop } from "./drop.js";

drop(new OffscreenCanvas(64, 64))
  .catch(String)
  .then((text) => postMessage(text));
