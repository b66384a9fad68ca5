// Probes. Each is valid until it is removed, or its world restarts or ends.
import type * as api from "./api.js";
import { Handle, type Stage, submit } from "./scenery.js";
import { choose } from "./structs.js";

const KINDS = ["point", "height", "box"]; // in the order of silt_probe_kind
const MOST_VALUES = 3;
const DOUBLE = Float64Array.BYTES_PER_ELEMENT;

export class Probe extends Handle implements api.Probe {
  static at(stage: Stage, address: number): Probe {
    return (stage.handles.get(address) as Probe | undefined) ?? new Probe(stage, address, "probe");
  }

  static add(stage: Stage, world: number, options: api.ProbeOptions): Probe {
    return stage.engine.scope(() => {
      const desc = stage.engine.defaults("probe_desc", "silt_web_probe_defaults");
      const members = { ...options, kind: choose("kind", options.kind, KINDS) };
      return Probe.at(stage, submit(stage, "silt_probe_add", world, desc, members));
    });
  }

  get name(): string {
    const { engine } = this.stage;
    const desc = engine.struct("probe_desc", engine.get("silt_probe_get_desc", this.address));
    return desc.read<{ name: string }>().name;
  }

  read(): Record<string, number> {
    const { engine } = this.stage;
    const { heap } = engine;
    return engine.scope(() => {
      const values = heap.zeroed(MOST_VALUES * DOUBLE);
      engine.call("silt_probe_read", this.address, values);
      return Object.fromEntries(
        engine
          .list("silt_probe_value_name", this.address)
          .map((name, i) => [heap.readText(name), heap.data.getFloat64(values + i * DOUBLE, true)]),
      );
    });
  }

  remove(): void {
    this.removeWith("silt_probe_remove");
  }
}
