// Opening a scene that the user chose, and saying what to do if it does not load.
import { SiltError } from "silt";
import type { Session } from "../session.js";
import { find } from "../ui/dom.js";
import { clearNotices, complain, inform } from "../ui/notices.js";
import { showTab } from "../ui/tabs.js";
import { listed } from "../ui/words.js";
import { MissingFiles } from "./load.js";
import type { Scene } from "./scene.js";

export class Opener {
  /** The last scene that failed, which a file or a solver may yet complete. */
  waiting?: Scene;
  #busy = 0;

  constructor(private readonly session: Session) {
    session.on("scene", () => (this.waiting = undefined));
  }

  /** If the scene fails, `otherwise` runs before that is reported. */
  async open(scene: Scene, otherwise?: () => Promise<void>): Promise<boolean> {
    const stage = find("#stage", HTMLElement);
    stage.ariaBusy = String(++this.#busy > 0);
    clearNotices();
    try {
      const opened = await this.session.run(scene);
      if (opened) this.waiting = undefined;
      if (opened && scene.problems[0]) {
        const action = { label: "Show", act: () => showTab("scene") };
        inform("It runs, with a warning", scene.problems[0].message, action);
      }
      return opened;
    } catch (error) {
      await otherwise?.();
      this.waiting = scene;
      this.#report(scene, error);
      return false;
    } finally {
      stage.ariaBusy = String(--this.#busy > 0);
    }
  }

  #report(scene: Scene, error: unknown): void {
    if (error instanceof MissingFiles) {
      const action = { label: "Open…", act: () => find("#files", HTMLElement).click() };
      const them = error.names.length > 1 ? "them" : "it";
      complain(
        `${scene.title} needs ${listed(error.names)}`,
        `Drop or open ${them}, and the scene will start.`,
        action,
      );
      return;
    }
    const memory = error instanceof SiltError && error.code === "memory";
    complain(
      memory ? `There is not enough memory for ${scene.title}` : `${scene.title} did not load`,
      scene.problems[0]?.message ?? error,
      { label: "Edit it", act: () => (this.session.show(scene), showTab("scene")) },
    );
  }
}
