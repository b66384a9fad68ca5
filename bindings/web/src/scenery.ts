// Colliders, emitters and forces. Each is valid until it is removed, or its world restarts or ends.
import { animate } from "./animation.js";
import type * as api from "./api.js";
import { copyVertices, createMesh, toArray } from "./arrays.js";
import type { CFunction, Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { type Struct, choose, toNumbers } from "./structs.js";

// In the order of their C enums.
const SHAPES = ["plane", "sphere", "box", "capsule", "mesh", "cylinder"];
const SIDES = ["usual", "solid", "container", "hollow"];
const EMITS = ["point", "cone", "sphere", "box", "mesh", "nozzle", "particles"];
const WHENS = ["alive", "birth", "hit", "death"];
const FORCES = ["wind", "attractor", "vortex", "turbulence", "surface", "home", "field"];

/** A world from one start to the next, with the objects that stand for what is in it. */
export interface Stage {
  readonly engine: Engine;
  readonly dimensions: number;
  readonly handles: Map<number, Handle>;
}

export abstract class Handle {
  constructor(
    protected readonly stage: Stage,
    private readonly at: number,
    private readonly noun: string,
  ) {
    stage.handles.set(at, this);
  }

  protected get address(): number {
    if (this.stage.handles.get(this.at) === this) return this.at;
    throw new SiltError(
      "input",
      `this ${this.noun} was removed, or its world was restarted or disposed`,
    );
  }

  protected removeWith(remove: CFunction): void {
    const { engine, handles } = this.stage;
    if (handles.get(this.at) === this && handles.delete(this.at) && !engine.ended)
      engine.act(remove, this.at);
  }

  protected deformWith(deform: CFunction, positions: ArrayLike<number>): void {
    const { engine, dimensions } = this.stage;
    engine.scope(() =>
      engine.call(deform, this.address, ...copyVertices(engine, positions, dimensions)),
    );
  }

  protected moveWith(move: CFunction, position: api.Vector, rotation: api.Turn): void {
    const { engine, dimensions } = this.stage;
    const floats = (name: string, value: unknown): number =>
      engine.heap.copy(Float32Array.from(toNumbers(name, value, 3, dimensions)));
    engine.scope(() =>
      engine.ask(move, this.address, floats("position", position), floats("rotation", rotation)),
    );
  }
}

/** Fills in a descriptor, and gives it to a function that adds or sets. */
export function submit(
  { engine, dimensions }: Stage,
  to: CFunction,
  owner: number,
  desc: Struct,
  {
    mesh,
    groups,
    ...members
  }: { mesh?: api.MeshArrays; groups?: string[] } & Record<string, unknown>,
): number {
  desc.write(members, dimensions);
  if (groups) {
    if (!Array.isArray(groups)) throw new SiltError("input", "'groups' must be an array of names");
    desc.write({ "groups.names": engine.heap.texts(groups), "groups.count": groups.length });
  }
  const made = mesh ? createMesh(engine, mesh, dimensions) : 0;
  try {
    return engine.call(to, owner, made ? desc.write({ mesh: made }) : desc);
  } finally {
    if (made) engine.get("silt_mesh_destroy", made);
  }
}

function colliderMembers(options: api.ColliderOptions): Record<string, unknown> {
  const shape = choose("shape", options.shape ?? (options.mesh && "mesh"), SHAPES);
  return { ...options, shape, side: choose("side", options.side, SIDES) };
}

/** Degrees about x, then y, then z. This form holds where y is a right angle, too. */
function rotationOf([x, y, z, w]: api.ColliderState["orientation"]): api.Vec3 {
  const sum = Math.atan2(z + x, w - y);
  const difference = Math.atan2(z - x, w + y);
  const aboutY = 2 * Math.atan2(Math.hypot(w + y, z - x), Math.hypot(w - y, z + x)) - Math.PI / 2;
  return [sum - difference, aboutY, sum + difference].map(
    (angle) => (angle * 180) / Math.PI,
  ) as api.Vec3;
}

export class Collider extends Handle implements api.Collider {
  static at(stage: Stage, address: number): Collider {
    return (
      (stage.handles.get(address) as Collider | undefined) ??
      new Collider(stage, address, "collider")
    );
  }

  static add(stage: Stage, world: number, options: api.ColliderOptions): Collider {
    return stage.engine.scope(() => {
      const desc = stage.engine.defaults("collider_desc", "silt_web_collider_defaults");
      if (options.glass) desc.write({ color: [1, 1, 1] });
      return Collider.at(
        stage,
        submit(stage, "silt_collider_add", world, desc, colliderMembers(options)),
      );
    });
  }

  private get desc(): Struct {
    const { engine } = this.stage;
    return engine.struct("collider_desc", engine.get("silt_collider_get_desc", this.address));
  }

  get name(): string {
    return this.desc.read<{ name: string }>().name;
  }

  get mass(): number {
    return this.desc.read<{ mass: number }>().mass;
  }

  get shape(): api.Collider["shape"] {
    return SHAPES[this.desc.read<{ shape: number }>().shape] as api.Collider["shape"];
  }

  get side(): api.Collider["side"] {
    return SIDES[this.desc.read<{ side: number }>().side] as api.Collider["side"];
  }

  get state(): api.ColliderState {
    const { engine } = this.stage;
    const { measured } = this.desc.read<{ measured: boolean }>();
    const state = engine[measured ? "act" : "get"]("silt_collider_get_state", this.address);
    return engine.struct("collider_state", state).read();
  }

  move(position: api.Vector, rotation: api.Turn = rotationOf(this.state.orientation)): void {
    this.moveWith("silt_collider_move", position, rotation);
  }

  deform(positions: ArrayLike<number>): void {
    this.deformWith("silt_collider_deform", positions);
  }

  set(changes: api.ColliderOptions): void {
    this.stage.engine.scope(() =>
      submit(
        this.stage,
        "silt_collider_set",
        this.address,
        this.desc.copy(),
        colliderMembers(changes),
      ),
    );
  }

  animate(key: string, animation: api.Animation | null): void {
    animate(this.stage, "silt_collider_animate", this.address, key, animation);
  }

  remove(): void {
    this.removeWith("silt_collider_remove");
  }
}

/** A nozzle has a speed or a flow, so giving one drops the other. */
function emitterMembers(options: api.EmitterOptions): Record<string, unknown> {
  const other = options.flow ? { speed: 0 } : options.speed ? { flow: 0 } : {};
  return {
    ...other,
    ...options,
    shape: choose("shape", options.shape ?? (options.mesh && "mesh"), EMITS),
    when: choose("when", options.when, WHENS),
  };
}

/** What a new emitter that is `from` a group starts with, as in silt_sub_emitter_defaults. */
function withParents(options: api.EmitterOptions): api.EmitterOptions {
  if (options.from === undefined) return options;
  const count = (options.when ?? "alive") === "alive" ? 0 : 1;
  return { shape: "particles", count, angle: options.direction ? 15 : 180, ...options };
}

export class Emitter extends Handle implements api.Emitter {
  private rotation?: api.Turn;

  static at(stage: Stage, address: number): Emitter {
    return (
      (stage.handles.get(address) as Emitter | undefined) ?? new Emitter(stage, address, "emitter")
    );
  }

  static add(stage: Stage, group: number, options: api.EmitterOptions): Emitter {
    return stage.engine.scope(() => {
      const defaults =
        options.shape === "nozzle" ? "silt_web_nozzle_defaults" : "silt_web_emitter_defaults";
      const desc = stage.engine.defaults("emitter_desc", defaults);
      return Emitter.at(
        stage,
        submit(stage, "silt_emitter_add", group, desc, emitterMembers(withParents(options))),
      );
    });
  }

  private get desc(): Struct {
    const { engine } = this.stage;
    return engine.struct("emitter_desc", engine.get("silt_emitter_get_desc", this.address));
  }

  get id(): number {
    return this.stage.engine.get("silt_emitter_id", this.address);
  }

  move(position: api.Vector, rotation?: api.Turn): void {
    const turn = rotation ?? this.rotation ?? this.desc.read<{ rotation: api.Vec3 }>().rotation;
    this.moveWith("silt_emitter_move", position, turn);
    this.rotation = turn;
  }

  deform(positions: ArrayLike<number>): void {
    this.deformWith("silt_emitter_deform", positions);
  }

  set(changes: api.EmitterOptions): void {
    this.stage.engine.scope(() =>
      submit(
        this.stage,
        "silt_emitter_set",
        this.address,
        this.desc.copy(),
        emitterMembers(changes),
      ),
    );
    this.rotation = changes.rotation ?? this.rotation;
  }

  animate(key: string, animation: api.Animation | null): void {
    animate(this.stage, "silt_emitter_animate", this.address, key, animation);
  }

  remove(): void {
    this.removeWith("silt_emitter_remove");
  }
}

function writeField(engine: Engine, field: NonNullable<api.ForceOptions["field"]>): number {
  const vectors = toArray("vectors", field.vectors, "float");
  const wanted = toNumbers("cells", field.cells, 3).reduce((product, cells) => product * cells, 3);
  if (vectors.length !== wanted)
    throw new SiltError("input", `'vectors' has ${vectors.length} numbers, and needs ${wanted}`);
  return engine.struct("vector_field").write({ ...field, vectors: engine.heap.copy(vectors) })
    .address;
}

function forceMembers(engine: Engine, options: api.ForceOptions): Record<string, unknown> {
  return {
    ...options,
    kind: choose("kind", options.kind, FORCES),
    field: options.field && writeField(engine, options.field),
  };
}

export class Force extends Handle implements api.Force {
  constructor(stage: Stage, world: number, options: api.ForceOptions) {
    const { engine } = stage;
    const add = (): number => {
      const desc = engine.defaults("force_desc", "silt_web_force_defaults");
      return submit(stage, "silt_force_add", world, desc, forceMembers(engine, options));
    };
    super(stage, engine.scope(add), "force");
  }

  set(changes: api.ForceOptions): void {
    const { engine } = this.stage;
    engine.scope(() => {
      const desc = engine.struct("force_desc", engine.get("silt_force_get_desc", this.address));
      submit(
        this.stage,
        "silt_force_set",
        this.address,
        desc.copy(),
        forceMembers(engine, changes),
      );
    });
  }

  animate(key: string, animation: api.Animation | null): void {
    animate(this.stage, "silt_force_animate", this.address, key, animation);
  }

  remove(): void {
    this.removeWith("silt_force_remove");
  }
}
