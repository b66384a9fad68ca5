// The row of cards, and the caption of the chosen one.
import type { Opener } from "../scenes/open.js";
import { type Scene, summaryOf } from "../scenes/scene.js";
import type { Session } from "../session.js";
import { find, make } from "../ui/dom.js";
import type { Shelf } from "./shelf.js";

function thumbnail({ example, text }: Scene): HTMLElement {
  const frame = make("span", { className: "thumbnail", ariaHidden: "true" });
  if (example) {
    const image = make("img", { alt: "", loading: "lazy", fetchPriority: "low", draggable: false });
    image.onerror = () => image.remove();
    image.src = `page/thumbnails/${example}.png`;
    frame.append(image);
  } else {
    frame.append(make("code", {}, text.replace(/^#.*\n/, "").slice(0, 400)));
  }
  return frame;
}

export function setUpGallery(session: Session, opener: Opener, shelf: Shelf): void {
  const row = find("#gallery", HTMLElement);
  let cards = new Map<Scene, HTMLElement>();

  const fill = (): void => {
    const card = (scene: Scene): HTMLElement =>
      make(
        "button",
        { className: "card", title: summaryOf(scene.text), onclick: () => void opener.open(scene) },
        thumbnail(scene),
        make("span", { className: "name" }, scene.title),
      );
    cards = new Map([...shelf.own, ...shelf.examples].map((scene) => [scene, card(scene)]));
    row.replaceChildren(...cards.values());
  };
  const describe = (): void => {
    const { scene } = session;
    if (!scene) return;
    find("#title", HTMLElement).textContent = scene.title;
    find("#about", HTMLElement).textContent = summaryOf(scene.text);
    document.title = `${scene.title} · silt`;
    for (const [shown, card] of cards) card.ariaCurrent = String(shown === scene);
  };
  const update = (edited: boolean): void => {
    const { scene } = session;
    if (!scene) return;
    const added = (edited || !scene.example) && shelf.keep(scene);
    if (added) fill();
    describe();
    const card = cards.get(scene);
    if (edited) card?.firstChild?.replaceWith(thumbnail(scene));
    if (!card || (edited && !added)) return;
    const left = card.offsetLeft - row.scrollLeft;
    if (left < 0 || left + card.offsetWidth > row.clientWidth) {
      row.scrollLeft = card.offsetLeft - (row.clientWidth - card.offsetWidth) / 2;
    }
  };

  session.on("scene", () => update(false));
  session.on("edit", () => update(true));
  // A wheel turns only one way, and the row scrolls only the other.
  row.addEventListener("wheel", ({ deltaY }) => (row.scrollLeft += deltaY), { passive: true });
  fill();
}
