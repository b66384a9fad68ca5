// The frame loop. It draws and steps only when the GPU has finished the last frame, so that the page
// never waits behind a queue of them, and no more often than the scene's own frame rate.
import { SiltError, type Timeline, type World } from "silt";
import { LIMITS } from "../scenes/scene.js";
import type { Running, Session } from "../session.js";
import { clearNotices, complain } from "../ui/notices.js";
import { counted } from "../ui/words.js";
import { Camera } from "./camera.js";
import { showPaused, showReadout } from "./readout.js";
import { Resolution } from "./resolution.js";
import { showTimeline } from "./scrubber.js";
import { Tool } from "./tool.js";

interface Rig {
  world: World;
  camera: Camera;
  tool: Tool;
  timeline: Timeline;
  /** The names of those that its checkpoints are of. */
  solvers: string;
  /** The scene's camera at frame 0, to tell whether an edit changes it. */
  framing: string;
}

const solversOf = (world: World): string => world.groups.map(({ solver }) => solver.name).join();

/** In milliseconds: how long a seek may go on before the page answers again. */
const SEEK_SLICE = 50;

const FAULTS: Record<string, string> = {
  unstable: "The simulation blew up",
  memory: "There is not enough memory to go on",
};

export class Player {
  rig?: Rig;
  /** Something else needs the GPU. */
  suspended = false;
  #paused = false;
  /** The world cannot go on until it is restarted. */
  #faulted = false;
  #stale = true;
  #stepsOwed = 0;
  /** Where the timeline has been dragged to, until the world is next stepped or changed. */
  #sought?: number;
  /** In milliseconds: when the next step is due, when the last began, and the mean between them. */
  #due = 0;
  #stepped = 0;
  #interval = 0;
  readonly #resolution: Resolution;

  constructor(
    private readonly session: Session,
    readonly canvas: HTMLCanvasElement,
  ) {
    this.#resolution = new Resolution(session.silt.gl, session.silt.info.software);
    this.paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
    session.on("world", (previous) => this.#takeWorld(previous));
    session.on("solver", () => this.redraw());
    session.on("tuning", () => this.#noteEdit());
    session.on("source", () => this.#noteEdit());
    new ResizeObserver(() => this.redraw()).observe(canvas);
    void this.#loop();
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.#stepped = this.#stepsOwed = 0;
    showPaused(paused);
    this.redraw();
  }

  redraw(): void {
    this.#stale = true;
  }

  stepOnce(): void {
    if (!this.#paused) this.paused = true;
    this.#stepsOwed = Math.min(this.#stepsOwed + 1, 10);
  }

  /** A world that has failed can only go back. */
  seek(frame: number): void {
    const { rig } = this;
    if (!rig || (this.#faulted && rig.timeline.nearest(frame) >= rig.world.frame)) return;
    const recovers = this.#faulted;
    this.#faulted = false;
    this.paused = true;
    this.attempt(({ tool, timeline }) => {
      tool.release(true);
      if (recovers) {
        clearNotices();
        timeline.seek(frame, 0);
      }
    });
    this.#sought = frame;
  }

  restart(): void {
    const { rig } = this;
    if (!rig) return;
    clearNotices();
    this.#reset();
    this.attempt(({ world, camera, tool }) => {
      rig.tool = Object.assign(this.#newTool(world, camera), { radius: tool.radius });
      tool.release(true);
      world.restart();
      rig.timeline = world.createTimeline();
    });
  }

  /** Does something to the world, and shows the result. If it fails, the world stops and says why. */
  attempt(work: (rig: Rig) => void): void {
    if (!this.rig || this.#faulted) return;
    this.redraw();
    try {
      work(this.rig);
    } catch (error) {
      if (this.session.silt.gl.isContextLost()) return; // that has a message of its own
      this.#faulted = true;
      const title = (error instanceof SiltError && FAULTS[error.code]) || "The simulation stopped";
      complain(title, error, { label: "Restart", act: () => this.restart() });
      showReadout({ rate: "stopped" });
    }
  }

  #newTool(world: World, camera: Camera): Tool {
    return new Tool(world, camera, () => this.#noteEdit());
  }

  #noteEdit(): void {
    const { rig } = this;
    if (!rig || this.session.silt.gl.isContextLost()) return;
    const solvers = solversOf(rig.world);
    if (solvers === rig.solvers) rig.timeline.edit();
    else Object.assign(rig, { solvers, timeline: rig.world.createTimeline() });
    this.#sought = undefined;
    this.redraw();
  }

  #isSeeking({ world, timeline }: Rig): boolean {
    return this.#sought !== undefined && timeline.nearest(this.#sought) !== world.frame;
  }

  #catchUp(rig: Rig): void {
    const ends = performance.now() + SEEK_SLICE;
    while (this.#isSeeking(rig) && performance.now() < ends)
      rig.timeline.seek(this.#sought ?? 0, 1);
  }

  #reset(): void {
    this.#faulted = false;
    this.#sought = undefined;
    this.#stepped = this.#stepsOwed = this.#interval = this.#due = 0;
    this.redraw();
  }

  #takeWorld(previous: Running | undefined): void {
    const { running } = this.session;
    const old = this.rig;
    this.rig = undefined;
    this.#reset();
    if (!running) return;
    const { world } = running;
    const camera = new Camera(world, this.canvas);
    const framing = JSON.stringify([world.dimensions, camera.scenePose()]);
    if (previous?.scene === running.scene && old?.framing === framing) {
      camera.moved = old.camera.moved;
    }
    const [tool, timeline] = [this.#newTool(world, camera), world.createTimeline()];
    this.rig = { world, camera, tool, timeline, solvers: solversOf(world), framing };
  }

  #draw({ world, camera, timeline }: Rig): void {
    const { canvas } = this;
    const density = this.#resolution.density(!this.#paused);
    const width = Math.max(1, Math.round(canvas.clientWidth * density));
    const height = Math.max(1, Math.round(canvas.clientHeight * density));
    if (width !== canvas.width || height !== canvas.height) this.session.silt.resize(width, height);
    world.draw(camera.changes());
    this.#stale = false;

    const count = world.groups.reduce((sum, group) => sum + group.stats().count, 0);
    const rate = this.#paused ? "paused" : this.#interval && 1000 / this.#interval;
    showReadout({ count, rate, frame: world.frame });
    showTimeline(world, timeline, this.#sought);
    if (this.session.running?.scene.linked && count > LIMITS.maxParticles) {
      throw new Error(
        `a scene from a link may have ${counted(LIMITS.maxParticles)} particles. ` +
          "Press Run in the editor to lift that limit.",
      );
    }
  }

  #step({ world, tool, timeline }: Rig, now: number): void {
    const period = 1000 / world.fps;
    this.#due = Math.max(this.#due + period, now + period / 2);
    if (this.#stepped && world.frame > 1) {
      const interval = now - this.#stepped;
      // About the last half second counts.
      const weight = this.#interval ? Math.min(1, interval / 500) : 1;
      this.#interval += (interval - this.#interval) * weight;
    }
    this.#stepped = this.#paused ? 0 : now;
    this.#stepsOwed = Math.max(0, this.#stepsOwed - 1);
    this.#sought = undefined;
    tool.apply();
    timeline.step();
  }

  #isReady(): boolean {
    if (!this.rig || this.suspended || this.#faulted) return false;
    try {
      return this.rig.world.ready;
    } catch (error) {
      this.attempt(() => {
        throw error;
      });
      return false;
    }
  }

  async #loop(): Promise<never> {
    for (;;) {
      const now = await new Promise<number>(requestAnimationFrame);
      const { rig } = this;
      if (this.suspended) this.#stepped = 0;
      if (!rig || !this.#isReady()) continue;
      if (this.#stale) {
        const began = performance.now();
        const wanted = Math.max(1000 / rig.world.fps, 1000 / 60);
        this.attempt((current) => this.#draw(current));
        if (!this.#paused && this.#interval) {
          await this.#resolution.adapt(began, this.#interval, wanted);
        }
        // The picture reaches the screen when this task ends, and should not wait for the step.
        await new Promise((resolve) => setTimeout(resolve));
      }
      // The display's clock jitters a little.
      const due = this.#paused ? this.#stepsOwed > 0 : now >= this.#due - 2;
      if (rig !== this.rig || this.#faulted || this.session.silt.gl.isContextLost()) continue;
      if (this.#isSeeking(rig)) this.attempt((current) => this.#catchUp(current));
      else if (due) this.attempt((current) => this.#step(current, now));
    }
  }
}
