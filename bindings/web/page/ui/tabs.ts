// The side's tabs, with the arrow keys of the WAI-ARIA pattern.
import { find } from "./dom.js";

const NAMES = ["params", "scene", "glsl"] as const;
export type TabName = (typeof NAMES)[number];

const tab = (name: TabName): HTMLElement => find(`#tab-${name}`, HTMLElement);

export function showTab(chosen: TabName): void {
  tab(chosen).click();
}

/** The mark is a coloured dot, and a tooltip that says what it means. */
export function markTab(name: TabName, mark?: "error" | "warning" | "edited"): void {
  const meanings = { error: "Has an error", warning: "Has warnings", edited: "Edited" };
  tab(name).dataset.mark = mark ?? "";
  tab(name).title = mark ? meanings[mark] : "";
}

export function setUpTabs(onShow: (name: TabName) => void): void {
  NAMES.forEach((chosen, index) => {
    tab(chosen).addEventListener("click", () => {
      for (const name of NAMES) {
        tab(name).ariaSelected = String(name === chosen);
        tab(name).tabIndex = name === chosen ? 0 : -1;
        find(`#${name}`, HTMLElement).hidden = name !== chosen;
      }
      document.body.dataset.tab = chosen;
      onShow(chosen);
    });
    tab(chosen).addEventListener("keydown", ({ key }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = by && NAMES.at((index + by) % NAMES.length);
      if (!next) return;
      tab(next).focus();
      showTab(next);
    });
  });
}
