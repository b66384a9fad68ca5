// The figures in the picture's corner, and the face of the play button.
import { find } from "../ui/dom.js";
import { counted } from "../ui/words.js";

const readout = find("#readout", HTMLElement);
const [count, rate, frame] = ["#count", "#rate", "#frame"].map((id) => find(id, HTMLElement));

interface Figures {
  count?: number;
  frame?: number;
  /** Frames a second, or 0 before that is known, or a word. */
  rate: number | string;
}

function write(element: HTMLElement | undefined, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

export function showReadout(figures: Figures): void {
  readout.hidden = false;
  if (figures.count !== undefined) write(count, counted(figures.count));
  if (figures.frame !== undefined) write(frame, String(figures.frame));
  const fps = figures.rate;
  write(rate, typeof fps === "string" ? fps : `${fps ? fps.toFixed(fps < 9.95 ? 1 : 0) : "–"} fps`);
}

export function showPaused(paused: boolean): void {
  find("#play", HTMLElement).ariaLabel = paused ? "Play" : "Pause";
  find("#play use", SVGElement).setAttribute("href", paused ? "#i-play" : "#i-pause");
}
