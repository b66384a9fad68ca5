// The address bar: `#example=NAME` or `#scene=CODE` says what to open.
import type { Shelf } from "../gallery/shelf.js";
import type { Session } from "../session.js";
import { complain } from "../ui/notices.js";
import { decodeLink } from "./link.js";
import type { Opener } from "./open.js";
import { newScene, type Scene } from "./scene.js";

async function addressed(shelf: Shelf): Promise<Scene | undefined> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [code, example] = [fields.get("scene"), fields.get("example")];
  if (code !== null) {
    const { title, text, tuning } = await decodeLink(code);
    return newScene("scene.yaml", text, { title, tuning, linked: true, files: shelf.files });
  }
  const scene = shelf.examples.find((known) => known.example === example);
  if (example !== null && !scene) throw new Error(`there is no example called '${example}'.`);
  return scene;
}

/** Opens what the address names, now and whenever it changes, or else the first example. */
export async function followAddress(session: Session, opener: Opener, shelf: Shelf): Promise<void> {
  let linked: Scene | undefined;
  // Something runs behind a message about the link, so that the page is still of use.
  const fallBack = async (): Promise<void> => {
    const [first] = shelf.examples;
    if (first && !session.running) await opener.open(first);
  };
  const follow = async (): Promise<void> => {
    try {
      const scene = await addressed(shelf);
      if (scene?.linked) linked = scene;
      await (scene ? opener.open(scene, fallBack) : fallBack());
    } catch (error) {
      await fallBack();
      complain("This link cannot be opened", error);
    }
  };
  const update = (): void => {
    const { scene } = session;
    if (scene === linked) return;
    const hash = scene?.example ? `#example=${scene.example}` : "";
    history.replaceState(null, "", location.pathname + location.search + hash);
  };
  addEventListener("hashchange", () => void follow());
  await follow();
  session.on("scene", update);
  session.on("edit", () => {
    linked = undefined;
    if (location.hash) update();
  });
}
