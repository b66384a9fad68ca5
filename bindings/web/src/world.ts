// A world, and the scene that it was made from.
import { animate } from "./animation.js";
import type * as api from "./api.js";
import { viewBytes } from "./bytes.js";
import { capture, changedView, draw, readView, setEnvironment } from "./drawing.js";
import type { Engine } from "./engine.js";
import { SiltError, reason } from "./error.js";
import { Group } from "./group.js";
import { Probe } from "./probe.js";
import { Collider, Force, type Stage } from "./scenery.js";
import type { Solvers } from "./solvers.js";
import type { Struct } from "./structs.js";
import { Timeline } from "./timeline.js";

const CHECKPOINT = "/checkpoint";

/** What a world needs of the library. */
export interface Home {
  readonly engine: Engine;
  readonly solvers: Solvers;
  readonly worlds: Set<World>;
  readonly warn: (message: string) => void;
}

function named<T extends { name: string }>(things: T[], name: string, noun: string): T {
  const found = things.find((thing) => thing.name === name);
  if (found) return found;
  const known = things.map((thing) => thing.name).filter(Boolean);
  throw new SiltError(
    "input",
    `there is no ${noun} '${name}'; those with names are ${known.join(", ") || "none"}`,
  );
}

export class World implements api.World {
  readonly dimensions: 2 | 3;
  readonly domain: api.World["domain"];
  readonly gravity: api.Vec3;
  readonly fps: number;
  readonly frames: number;
  readonly size: [number, number];
  readonly groups: Group[];
  private readonly engine: Engine;
  private readonly stage: Stage;
  private world = 0;
  private timeline?: Timeline;

  /** It takes over the silt_scene, even if it fails. */
  constructor(
    private readonly home: Home,
    private scene: number,
  ) {
    const engine = (this.engine = home.engine);
    const info = engine
      .struct("scene_info", engine.get("silt_scene_get_info", scene))
      .read<Record<"world" | "view" | "fps" | "frames", number>>();
    const { dimensions, gravity, ...domain } = engine
      .struct("world_desc", info.world)
      .read<{ dimensions: 2 | 3; gravity: api.Vec3 } & api.World["domain"]>();
    const { width, height } = engine.struct("view", info.view).read<api.View>();
    this.dimensions = dimensions;
    this.domain = domain;
    this.gravity = gravity;
    this.fps = info.fps;
    this.frames = info.frames;
    this.size = [width, height];
    this.stage = { engine, dimensions, handles: new Map() };
    try {
      this.world = engine.call("silt_scene_create_world", scene, engine.device);
      this.reload();
    } catch (cause) {
      this.dispose();
      throw cause;
    }
    const owner = {
      stage: this.stage,
      solvers: home.solvers,
      address: () => this.address,
      reload: () => this.reloadAll(),
    };
    this.groups = engine
      .list("silt_world_group", this.world)
      .map((_, index) => new Group(owner, index));
    home.worlds.add(this);
  }

  private get address(): number {
    if (this.world) return this.world;
    throw new SiltError("input", "this world was disposed");
  }

  get frame(): number {
    return this.engine.get("silt_world_frame", this.address);
  }

  get time(): number {
    return this.engine.get("silt_world_time", this.address);
  }

  get ready(): boolean {
    return this.engine.get("silt_world_is_ready", this.address) !== 0;
  }

  get colliders(): Collider[] {
    return this.engine
      .list("silt_world_collider", this.address)
      .map((at) => Collider.at(this.stage, at));
  }

  get probes(): Probe[] {
    return this.engine.list("silt_world_probe", this.address).map((at) => Probe.at(this.stage, at));
  }

  group(name: string): Group {
    return named(this.groups, name, "group");
  }

  collider(name: string): Collider {
    return named(this.colliders, name, "collider");
  }

  probe(name: string): Probe {
    return named(this.probes, name, "probe");
  }

  animate(key: string, animation: api.Animation | null): void {
    animate(this.stage, "silt_world_animate", this.address, key, animation);
  }

  addCollider(options: api.ColliderOptions): Collider {
    return Collider.add(this.stage, this.address, options);
  }

  addForce(options: api.ForceOptions): Force {
    return new Force(this.stage, this.address, options);
  }

  addProbe(options: api.ProbeOptions): Probe {
    return Probe.add(this.stage, this.address, options);
  }

  step(seconds = 1 / this.fps): void {
    if (typeof seconds !== "number")
      throw new SiltError("input", "a step must be a number of seconds");
    this.engine.call("silt_world_step", this.address, seconds);
  }

  setPeriod(seconds: number, start = 0): void {
    if (typeof seconds !== "number" || typeof start !== "number")
      throw new SiltError("input", "a period and its start must be numbers of seconds");
    this.engine.ask("silt_world_set_period", this.address, seconds, start);
  }

  repeatsFrom(): number {
    const { engine } = this;
    return engine.scope(() => {
      const time = engine.heap.zeroed(8);
      engine.call("silt_world_repeats_from", this.address, time);
      return engine.heap.data.getFloat64(time, true);
    });
  }

  whenReady(): Promise<void> {
    return this.engine.until(() => this.ready);
  }

  setEnvironment(image: api.Environment | null): void {
    setEnvironment(this.engine, this.address, image);
  }

  view(changes: Partial<api.View> = {}): api.View {
    return this.engine.scope(() => readView(this.canvasView(changes)));
  }

  draw({ framebuffer = null, ...changes }: api.DrawOptions = {}): void {
    if (framebuffer && !(framebuffer instanceof WebGLFramebuffer)) {
      throw new SiltError("input", "'framebuffer' must be a WebGLFramebuffer");
    }
    this.engine.scope(() => draw(this.engine, this.address, this.canvasView(changes), framebuffer));
  }

  async capture(changes: Partial<api.View> = {}): Promise<api.Picture> {
    return this.engine.scope(() => capture(this.engine, this.address, this.sceneView(changes)));
  }

  pickCollider(ray: api.Ray): { collider: Collider; distance: number } | null {
    const { found, distance } = this.pick(ray, (...values) =>
      this.engine.get("silt_world_pick_collider", ...values),
    );
    return found ? { collider: Collider.at(this.stage, found), distance } : null;
  }

  pickParticle(ray: api.Ray): number | null {
    const { distance } = this.pick(ray, (...values) =>
      this.engine.call("silt_world_pick_particle", ...values),
    );
    return Number.isFinite(distance) ? distance : null;
  }

  restart(): void {
    const { engine, address } = this;
    this.world = engine.call("silt_scene_restart_world", this.scene, address, engine.device);
    this.stage.handles.clear();
    this.timeline?.dispose();
    engine.act("silt_world_destroy", address);
  }

  createTimeline(mebibytes?: number): Timeline {
    const made = new Timeline(this.engine, this.address, this.fps, mebibytes);
    this.timeline?.dispose();
    return (this.timeline = made);
  }

  save(): Uint8Array<ArrayBuffer> {
    const { FS } = this.engine.module;
    this.engine.call("silt_checkpoint_write", this.address, CHECKPOINT);
    const bytes = FS.readFile(CHECKPOINT);
    FS.unlink(CHECKPOINT);
    return bytes;
  }

  restore(checkpoint: ArrayBuffer | ArrayBufferView): void {
    const { engine, address } = this;
    const warnings: string[] = [];
    engine.module.FS.writeFile(CHECKPOINT, viewBytes(checkpoint));
    try {
      engine.call("silt_checkpoint_read", address, CHECKPOINT, engine.collector(warnings), 0);
    } catch (cause) {
      throw cause instanceof SiltError
        ? new SiltError(cause.code, cause.message.replace(CHECKPOINT, "these bytes"))
        : cause;
    } finally {
      engine.module.FS.unlink(CHECKPOINT);
    }
    warnings.forEach((warning) => this.home.warn(warning));
  }

  dispose(): void {
    const { engine, world, scene } = this;
    this.world = this.scene = 0;
    this.stage.handles.clear();
    this.home.worlds.delete(this);
    this.timeline?.dispose();
    if (!engine.ended) {
      engine.act("silt_world_destroy", world);
      engine.get("silt_scene_destroy", scene);
    }
  }

  /** The engine takes up a file once it has seen it unchanged. */
  private reload(): void {
    const { engine } = this;
    engine.scope(() => {
      const count = engine.heap.zeroed(4);
      engine.call("silt_world_reload", this.address, count);
      engine.call("silt_world_reload", this.address, count);
    });
  }

  private reloadAll(): void {
    this.reload();
    for (const other of this.home.worlds) {
      try {
        if (other !== this && other.engine === this.engine) other.reload();
      } catch (cause) {
        other.home.warn(reason(cause));
      }
    }
  }

  private sceneView(changes: Partial<api.View>): Struct {
    const { engine, address } = this;
    const base = engine.struct("view", engine.get("silt_scene_view_at", this.scene, this.time));
    return changedView(engine, address, base, changes, this.dimensions);
  }

  private canvasView(changes: Partial<api.View>): Struct {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.engine.gl;
    return this.sceneView({ width, height, ...changes });
  }

  private pick(
    ray: api.Ray,
    run: (...values: number[]) => number,
  ): { found: number; distance: number } {
    const { engine } = this;
    return engine.scope(() => {
      const out = engine.heap.zeroed(4);
      const found = run(
        this.address,
        engine.struct("ray").write(ray, this.dimensions).address,
        out,
      );
      return { found, distance: engine.heap.data.getFloat32(out, true) };
    });
  }
}
