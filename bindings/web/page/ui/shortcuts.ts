// Keys that work anywhere on the page. One table lies behind them and their help.
import { find, make } from "./dom.js";

interface Shortcut {
  label: string;
  help: string;
  /** For each key, the control that it presses. */
  controls: Record<string, string>;
}

const tool = (name: string): string => `#tools [value=${name}]`;

const SHORTCUTS: Shortcut[] = [
  { label: "Space", help: "Pause or play", controls: { " ": "#play" } },
  { label: "N", help: "One frame", controls: { n: "#step" } },
  { label: "R", help: "Restart, with the tuned parameters", controls: { r: "#restart" } },
  { label: "F", help: "Back to the scene's camera", controls: { f: "#home" } },
  {
    label: "1 to 4",
    help: "Pull, push, move or look",
    controls: { 1: tool("pull"), 2: tool("push"), 3: tool("move"), 4: tool("look") },
  },
  { label: "O", help: "Open files", controls: { o: "#open" } },
  { label: "L", help: "Make a link", controls: { l: "#share" } },
  { label: "V", help: "Record", controls: { v: "#record" } },
  { label: "H, ?", help: "This help", controls: { h: "#help", "?": "#help" } },
];

const TAKES_TEXT = "dialog, .code, select, input:not([type=radio], #scrubber)";

function onKey(event: KeyboardEvent): void {
  const { target, ctrlKey, metaKey, altKey, repeat } = event;
  const key = event.key.toLowerCase();
  if (ctrlKey || metaKey || altKey || !(target instanceof Element)) return;
  if (target.closest(TAKES_TEXT) || (key === " " && target.closest("button"))) return;
  const control = SHORTCUTS.map(({ controls }) => controls[key]).find(Boolean);
  if (!control) return;
  event.preventDefault();
  if (!repeat || key === "n") find(control, HTMLElement).click();
}

export function setUpShortcuts(): void {
  addEventListener("keydown", onKey);
  find("#help-keys", HTMLElement).append(
    ...SHORTCUTS.flatMap(({ label, help }) => [make("dt", {}, label), make("dd", {}, help)]),
  );
  find("#help", HTMLElement).onclick = () => find("#help-dialog", HTMLDialogElement).showModal();
  for (const button of document.querySelectorAll<HTMLElement>("dialog [data-close]")) {
    button.onclick = () => button.closest("dialog")?.close();
  }
}
