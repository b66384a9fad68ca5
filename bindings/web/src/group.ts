// A group of particles: its solver, its parameters and its fields.
import { animate } from "./animation.js";
import type * as api from "./api.js";
import { ARRAY_TYPES, toArray, widthOf } from "./arrays.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { decodeParam, encodeParam, readFields } from "./params.js";
import { Emitter, type Stage } from "./scenery.js";
import { LoadedSolver, type Solvers } from "./solvers.js";

/** What a group needs of its world. */
export interface Owner {
  readonly stage: Stage;
  readonly solvers: Solvers;
  address(): number;
  /** Takes up edited GLSL in this world, which may refuse it, and then in the others. */
  reload(): void;
}

function find<Row extends { name: string }>(rows: Row[], name: string, lack: string): Row {
  const row = rows.find((each) => each.name === name);
  if (row) return row;
  throw new SiltError(
    "input",
    `${lack} '${name}'; it has ${rows.map((each) => each.name).join(", ") || "none"}`,
  );
}

/** A value for each of `count` particles, from that or from one for all. */
function spread(field: api.Field, given: unknown, count: number): api.FieldArray {
  const width = widthOf(field);
  const values = toArray(field.name, typeof given === "number" ? [given] : given, field.type);
  if (values.length === count * width) return values;
  if (values.length !== width) {
    throw new SiltError(
      "input",
      `'${field.name}' has ${values.length} numbers; ${count} particles need ${count * width}, or ${width} for all`,
    );
  }
  const repeated = new ARRAY_TYPES[field.type](count * width);
  for (let i = 0; i < count; i++) repeated.set(values, i * width);
  return repeated;
}

export class Group implements api.Group {
  readonly name: string;
  private readonly engine: Engine;

  constructor(
    private readonly owner: Owner,
    private readonly index: number,
  ) {
    this.engine = owner.stage.engine;
    this.name = this.engine.heap.readText(this.engine.get("silt_group_name", this.address));
  }

  private get address(): number {
    return this.engine.get("silt_world_group", this.owner.address(), this.index);
  }

  get solver(): LoadedSolver {
    return this.owner.solvers.of(this.engine, this.engine.get("silt_group_solver", this.address));
  }

  get sources(): Record<string, string> {
    return this.solver.sources;
  }

  get emitters(): Emitter[] {
    return this.engine
      .list("silt_group_emitter", this.address)
      .map((at) => Emitter.at(this.owner.stage, at));
  }

  get params(): Record<string, api.ParamValue> {
    const { engine } = this;
    return engine.scope(() => {
      const out = engine.heap.zeroed(3 * Float64Array.BYTES_PER_ELEMENT);
      const entries = this.solver.params.map((param): [string, api.ParamValue] => {
        engine.ask("silt_group_get_param", this.address, param.name, out);
        const value = [...new Float64Array(engine.heap.bytes.buffer, out, 3)] as api.Vec3;
        return [param.name, decodeParam(param, value)];
      });
      return Object.fromEntries(entries);
    });
  }

  setParams(values: Record<string, api.ParamValue>): void {
    const { engine, solver, address } = this;
    engine.scope(() => {
      const rows = engine.list("silt_solver_param", engine.get("silt_group_solver", address));
      const checked = Object.entries(values).map(([name, value]) => {
        const param = find(solver.params, name, `the ${solver.name} solver has no parameter`);
        const numbers = engine.heap.copy(encodeParam(param, value, this.owner.stage.dimensions));
        engine.ask("silt_param_check", rows[solver.params.indexOf(param)] ?? 0, numbers);
        return { name, numbers };
      });
      for (const { name, numbers } of checked)
        engine.call("silt_group_set_param", address, name, numbers);
    });
  }

  async setSolver(solver: string | api.Solver): Promise<void> {
    const { engine, owner } = this;
    const name = typeof solver === "string" ? solver : solver.name;
    const own = solver instanceof LoadedSolver && owner.solvers.has(solver);
    const { address } = await (own ? solver : await owner.solvers.find(engine, name)).linkInto(
      engine,
    );
    engine.call("silt_group_set_solver", this.address, address);
    owner.reload();
  }

  setSource(file: string, glsl: string | null): void {
    this.solver.edit(this.engine, file, glsl, () => this.owner.reload());
  }

  compile(): void {
    this.engine.call("silt_group_compile", this.address);
  }

  animate(key: string, animation: api.Animation | null): void {
    animate(this.owner.stage, "silt_group_animate", this.address, key, animation);
  }

  addEmitter(options: api.EmitterOptions): Emitter {
    return Emitter.add(this.owner.stage, this.address, options);
  }

  add(particles: api.NewParticles): void {
    const { engine } = this;
    const position = toArray("position", particles.position, "vector");
    const count = position.length / 3;
    if (!Number.isInteger(count)) {
      throw new SiltError(
        "input",
        `'position' needs three numbers for each particle, and has ${position.length}`,
      );
    }
    engine.scope(() => {
      const rows = Object.entries({ ...particles, position }).flatMap(([name, given]) => [
        engine.heap.text(name),
        engine.heap.copy(spread(this.field(name), given, count)),
      ]);
      engine.call(
        "silt_group_add",
        this.address,
        count,
        engine.heap.copy(Uint32Array.from(rows)),
        rows.length / 2,
      );
    });
  }

  remove(ids: ArrayLike<number>): void {
    const { engine } = this;
    const array = toArray("ids", ids, "uint");
    engine.scope(() =>
      engine.call("silt_group_remove", this.address, engine.heap.copy(array), array.length),
    );
  }

  async read<Name extends string>(names: readonly Name[]): Promise<api.FieldArrays<Name>> {
    const { engine } = this;
    if (!Array.isArray(names)) throw new SiltError("input", "read takes an array of fields' names");
    const fields = names.map((name: Name) => this.field(name));
    const snapshot = engine.call("silt_snapshot_begin", this.address, names.join(" "));
    try {
      await engine.until(() => engine.get("silt_snapshot_is_ready", snapshot) !== 0);
      engine.call("silt_snapshot_finish", snapshot);
      const count = engine.get("silt_snapshot_count", snapshot);
      const entries = fields.map((field) => {
        const data = engine.get("silt_snapshot_field", snapshot, field.name);
        return [
          field.name,
          new ARRAY_TYPES[field.type](engine.heap.readBytes(data, 4 * widthOf(field) * count)),
        ];
      });
      return Object.fromEntries(entries) as api.FieldArrays<Name>;
    } finally {
      if (!engine.ended) engine.act("silt_snapshot_destroy", snapshot);
    }
  }

  stats(): api.Stats {
    return this.engine.struct("stats", this.engine.call("silt_group_stats", this.address)).read();
  }

  private field(name: string): api.Field {
    // The group may have extra fields, which the loaded solver lacks.
    const fields = readFields(this.engine, this.engine.get("silt_group_solver", this.address));
    return find(fields, name, `the ${this.solver.name} solver has no field`);
  }
}
