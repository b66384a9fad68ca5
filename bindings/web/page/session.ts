// Which scene is open, and which world runs. A scene that fails to load leaves the world as it was.
import { type Silt, SiltError, type World } from "silt";
import { loadWorld, MissingFiles } from "./scenes/load.js";
import { LIMITS, type Problem, type Scene } from "./scenes/scene.js";
import { afterEdit, applyTuning, settingsOf, type Tuning, tuningOf } from "./scenes/tuning.js";
import { listed, messageOf } from "./ui/words.js";

export interface Running {
  world: World;
  scene: Scene;
  /** The scene's text when it was loaded. */
  text: string;
  /** The solvers and parameters of that text. */
  written: Tuning;
}

interface Events {
  /** Another scene is in the editor. */
  scene: [];
  /** Its text has been typed in. */
  edit: [];
  problems: [];
  /** Another world runs, or none. */
  world: [previous: Running | undefined];
  /** A group has another solver. */
  solver: [];
  /** A parameter has changed. */
  tuning: [];
  /** A solver's GLSL has. */
  source: [];
}

function explain(error: unknown, limited: boolean): string {
  if (error instanceof MissingFiles)
    return `${error.message}. Drop or open ${listed(error.names)}.`;
  const liftable = limited && error instanceof SiltError && error.code === "limit";
  return (
    messageOf(error) + (liftable ? ". Press Run in the editor to lift this page's limit." : "")
  );
}

export class Session {
  /** In the editor. While it does not load, another may be running. */
  scene?: Scene;
  running?: Running;
  /** The solvers that come with the site, as opposed to the user's. */
  readonly builtIn: string[];
  #loads = 0;
  #lastRun?: Omit<Running, "world">;
  readonly #events = new EventTarget();

  constructor(readonly silt: Silt) {
    this.builtIn = [...silt.solverNames];
  }

  on<Name extends keyof Events>(name: Name, listener: (...details: Events[Name]) => void): void {
    this.#events.addEventListener(name, (event) =>
      listener(...(event as CustomEvent<Events[Name]>).detail),
    );
  }

  emit<Name extends keyof Events>(name: Name, ...detail: Events[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** Puts a scene in the editor, without loading it. */
  show(scene: Scene): void {
    if (scene === this.scene) return;
    this.scene = scene;
    this.emit("scene");
  }

  /** Runs and shows a scene, or throws. It gives false if a later call has overtaken it. */
  async run(scene: Scene, limited = scene.linked): Promise<boolean> {
    const turn = ++this.#loads;
    const { text } = scene;
    const problems: Problem[] = [];
    const warn = (message: string): void => {
      if (problems.length >= 50 || problems.some((known) => known.message === message)) return;
      problems.push({ severity: "warning", message });
      if (scene.problems === problems) this.emit("problems");
    };
    try {
      const world = await loadWorld(this.silt, scene, { ...(limited && LIMITS), onWarning: warn });
      const written = settingsOf(world);
      const before = this.#lastRun?.scene === scene ? this.#lastRun.written : written;
      await applyTuning(world, afterEdit(scene.tuning, before, written)).catch((error) =>
        warn(`your changes to the parameters were not all kept: ${messageOf(error)}`),
      );
      if (turn !== this.#loads) return (world.dispose(), false);
      scene.tuning = tuningOf(world, written);
      this.#lastRun = { scene, text, written };
      this.show(scene);
      this.#replace({ world, scene, text, written });
      return true;
    } catch (error) {
      if (turn !== this.#loads) return false;
      problems.unshift({ severity: "error", message: explain(error, limited) });
      throw error;
    } finally {
      if (turn === this.#loads) {
        scene.problems = problems;
        this.emit("problems");
      }
    }
  }

  /** Notes the running world's parameters and solvers, so that they outlast it. */
  noteTuning(): void {
    if (!this.running) return;
    this.running.scene.tuning = tuningOf(this.running.world, this.running.written);
    this.emit("tuning");
  }

  /** Another world like the running one, at frame 0. The caller disposes of it. */
  async copy(): Promise<World> {
    if (!this.#lastRun) throw new Error("no scene is running");
    const { scene, text } = this.#lastRun;
    const world = await loadWorld(this.silt, { ...scene, text }, { onWarning: () => undefined });
    try {
      await applyTuning(world, scene.tuning);
    } catch (error) {
      world.dispose();
      throw error;
    }
    return world;
  }

  /** The world has gone with the GPU's context. */
  lose(): void {
    this.#replace(undefined);
  }

  /** Runs again what was lost. It gives false if nothing was running. */
  async recover(): Promise<boolean> {
    const lost = this.#lastRun;
    if (!lost) return false;
    const turn = ++this.#loads;
    const world = await this.copy();
    if (turn === this.#loads) this.#replace({ ...lost, world });
    else world.dispose();
    return true;
  }

  #replace(running: Running | undefined): void {
    const previous = this.running;
    this.running = running;
    this.emit("world", previous);
    previous?.world.dispose();
  }
}
