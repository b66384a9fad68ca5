// The solvers and parameters that the user has chosen in place of a scene's own.
import type { Group, ParamValue, World } from "silt";

export interface Settings {
  solver: string;
  params: Record<string, ParamValue>;
}

/** By group. A scene's tuning holds only the groups and parameters that differ from its text. */
export type Tuning = Map<string, Settings>;

export function sameValue(a: ParamValue | undefined, b: ParamValue | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function settingsOf(world: World): Tuning {
  return new Map(
    world.groups.map(({ name, solver, params }) => [name, { solver: solver.name, params }]),
  );
}

/** What each parameter is before it is tuned. */
export function untuned(group: Group, written: Tuning): Record<string, ParamValue> {
  const own = written.get(group.name);
  if (own?.solver === group.solver.name) return own.params;
  return Object.fromEntries(group.solver.params.map((param) => [param.name, param.default]));
}

export function tuningOf(world: World, written: Tuning): Tuning {
  const tuning: Tuning = new Map();
  for (const group of world.groups) {
    const solver = group.solver.name;
    const before = untuned(group, written);
    const changed = Object.entries(group.params).filter(
      ([name, value]) => !sameValue(value, before[name]),
    );
    if (changed.length > 0 || solver !== written.get(group.name)?.solver) {
      tuning.set(group.name, { solver, params: Object.fromEntries(changed) });
    }
  }
  return tuning;
}

/** Where an edit of the text changes something that was tuned, the edit wins. */
export function afterEdit(tuning: Tuning, before: Tuning, after: Tuning): Tuning {
  const kept: Tuning = new Map();
  for (const [group, { solver, params }] of tuning) {
    const [old, now] = [before.get(group), after.get(group)];
    if (!old || old.solver !== now?.solver) continue;
    const unedited = Object.entries(params).filter(([name]) =>
      sameValue(old.params[name], now.params[name]),
    );
    kept.set(group, { solver, params: Object.fromEntries(unedited) });
  }
  return kept;
}

/** The world is restarted, since some parameters act only on new particles. */
export async function applyTuning(world: World, tuning: Tuning): Promise<void> {
  for (const [name, { solver, params }] of tuning) {
    const group = world.group(name);
    if (solver !== group.solver.name) await group.setSolver(solver);
    group.setParams(params);
  }
  if (tuning.size > 0) world.restart();
}
