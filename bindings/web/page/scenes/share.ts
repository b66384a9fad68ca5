// The dialog that makes a link.
import type { Running, Session } from "../session.js";
import { find, onClick } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { listed } from "../ui/words.js";
import { encodeLink } from "./link.js";

const url = find("#share-url", HTMLInputElement);
const note = find("#share-note", HTMLElement);

async function share(session: Session, running: Running, common: object): Promise<void> {
  const { scene, text, world } = running;
  const { namedFiles } = await import("./named_files.js");
  const isOwn = (solver: string): boolean => !session.builtIn.includes(solver);
  const tuning = new Map([...scene.tuning].filter(([, { solver }]) => !isOwn(solver)));
  const code = await encodeLink({ title: scene.title, text, tuning });
  const left = new Set([
    ...namedFiles(text).filter((name) => !Object.hasOwn(common, name)),
    ...world.groups.flatMap(({ solver }) =>
      isOwn(solver.name) ? `the solver ${solver.name}` : [],
    ),
  ]);
  url.value = new URL(`#scene=${code}`, location.href).href;
  note.textContent =
    "A link never holds GLSL or a solver's code." +
    (left.size > 0 ? ` Send ${listed([...left])} with it.` : "");
  find("#share-dialog", HTMLDialogElement).showModal();
}

async function copy(): Promise<void> {
  url.select();
  try {
    await navigator.clipboard.writeText(url.value);
    note.textContent = "Copied.";
  } catch {
    note.textContent = "The browser keeps this page from the clipboard. Copy the selected link.";
  }
}

/** `common` are the files that every copy of the page has. */
export function setUpSharing(session: Session, common: object): void {
  onClick("#share-copy", copy);
  onClick("#share", async () => {
    if (!session.running) return;
    await share(session, session.running, common).catch((error) =>
      complain("The link could not be made", error),
    );
  });
}
