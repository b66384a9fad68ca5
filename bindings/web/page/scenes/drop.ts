// The two ways in for files: dropping them anywhere on the page, and the Open button.
import type { Shelf } from "../gallery/shelf.js";
import type { Session } from "../session.js";
import { find, onClick } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { listed } from "../ui/words.js";
import type { Opener } from "./open.js";

export function setUpDropping(session: Session, opener: Opener, shelf: Shelf): void {
  const picker = find("#files", HTMLInputElement);
  const hint = find("#drop", HTMLElement);
  const take = async (files: File[]): Promise<void> => {
    if (files.length === 0) return;
    try {
      const { takeFiles } = await import("./take_files.js");
      await takeFiles(files, session, opener, shelf.files);
    } catch (error) {
      complain(`${listed(files.map((file) => file.name))} did not load`, error);
    }
  };
  const holdsFiles = (event: DragEvent): boolean => !!event.dataTransfer?.types.includes("Files");

  onClick("#open", () => picker.click());
  picker.addEventListener("change", () => {
    void take([...(picker.files ?? [])]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    hint.hidden = false;
  });
  hint.addEventListener("dragleave", () => (hint.hidden = true));
  // In the capturing phase, or else an editor would paste the file into its text.
  const drop = (event: DragEvent): void => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    hint.hidden = true;
    void take([...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("drop", drop, { capture: true });
}
