// Messages over the picture: a notice beside a running scene, or a veil in place of one.
import { find, make } from "./dom.js";
import { messageOf, sentence } from "./words.js";

export interface Action {
  label: string;
  act: () => unknown;
}

const notices = find("#notices", HTMLElement);
const veil = find("#veil", HTMLElement);

function show(role: string, title: string, detail: string, action?: Action): HTMLElement {
  const notice = make("div", { className: `notice ${role}`, role });
  const button = (label: string, act?: () => unknown): HTMLElement =>
    make("button", { onclick: () => (notice.remove(), void act?.()) }, label);
  notice.append(
    make("div", {}, make("strong", {}, title), make("p", {}, sentence(detail))),
    make(
      "div",
      { className: "actions" },
      ...(action ? [button(action.label, action.act)] : []),
      button("Dismiss"),
    ),
  );
  notices.replaceChildren(notice);
  return notice;
}

/** It goes by itself, unless there is something to do about it. */
export function inform(title: string, detail = "", action?: Action): void {
  const notice = show("status", title, detail, action);
  if (!action) setTimeout(() => notice.remove(), 8000);
}

export function complain(title: string, error: unknown, action?: Action): void {
  show("alert", title, messageOf(error), action);
}

export function clearNotices(): void {
  notices.replaceChildren();
}

export function showVeil(title: string, detail: string): void {
  veil.className = "";
  veil.hidden = false;
  veil.replaceChildren(make("h2", {}, title), make("p", {}, sentence(detail)));
}

export function hideVeil(): void {
  veil.hidden = true;
}
