// A world's timeline. It is valid until the world restarts, ends, or is given another.
import type * as api from "./api.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";

const MIB = 2 ** 20;
const MOST = 2 ** 32 - 1;

function whole(name: string, value: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= MOST) return value;
  throw new SiltError("input", `'${name}' must be a whole number, and not negative`);
}

export class Timeline implements api.Timeline {
  private timeline: number;

  constructor(
    private readonly engine: Engine,
    world: number,
    fps: number,
    mebibytes = 256,
  ) {
    if (typeof mebibytes !== "number" || !(mebibytes >= 0 && mebibytes <= 1024)) {
      throw new SiltError("input", "a timeline's budget must be from 0 to 1024 MiB");
    }
    this.timeline = engine.ask("silt_timeline_create", world, 1 / fps, Math.floor(mebibytes * MIB));
  }

  private get address(): number {
    if (this.timeline) return this.timeline;
    throw new SiltError("input", "this timeline was disposed");
  }

  get info(): api.TimelineInfo {
    const { engine } = this;
    return engine
      .struct("timeline_info", engine.get("silt_timeline_get_info", this.address))
      .read();
  }

  step(): void {
    this.engine.call("silt_timeline_step", this.address);
  }

  edit(): void {
    this.engine.get("silt_timeline_edit", this.address);
  }

  nearest(frame: number): number {
    return this.engine.get("silt_timeline_nearest", this.address, whole("frame", frame)) >>> 0;
  }

  seek(frame: number, maxSteps = MOST): void {
    const steps = whole("maxSteps", maxSteps);
    this.engine.call("silt_timeline_seek", this.address, whole("frame", frame), steps);
  }

  dispose(): void {
    if (!this.engine.ended) this.engine.get("silt_timeline_destroy", this.timeline);
    this.timeline = 0;
  }
}
