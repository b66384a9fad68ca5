// A solver's tables, and parameters' values, between C and JavaScript.
import type { Field, Param, ParamValue, Vec3 } from "./api.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { choose, toNumbers } from "./structs.js";

/** In the order of silt_type. */
const TYPES = ["float", "vector", "int", "uint", "words", "bool", "choice"] as const;
const PARAM_SOURCE = 2;
const PARAM_IGNORED = 4;

interface ParamRow extends Pick<Param, "name" | "min" | "max" | "unit" | "help"> {
  type: number;
  flags: number;
  value: Vec3;
  choices: string;
}

export function readParams(engine: Engine, solver: number): Param[] {
  return engine.list("silt_solver_param", solver).map((address) => {
    const { type, flags, value, choices, ...rest } = engine
      .struct("param", address)
      .read<ParamRow>();
    const param = {
      ...rest,
      type: TYPES[type] as Param["type"],
      choices: choices.split(" ").filter(Boolean),
      source: (flags & PARAM_SOURCE) !== 0,
      ignored: (flags & PARAM_IGNORED) !== 0,
    };
    return { ...param, default: decodeParam(param, value) };
  });
}

export function readFields(engine: Engine, solver: number): Field[] {
  return engine.list("silt_solver_field", solver).map((address) => {
    const row = engine.struct("field", address).read<Omit<Field, "type"> & { type: number }>();
    return { ...row, type: TYPES[row.type] as Field["type"] };
  });
}

export function decodeParam(
  { type, choices }: Pick<Param, "type" | "choices">,
  value: Vec3,
): ParamValue {
  if (type === "vector") return value;
  if (type === "bool") return value[0] !== 0;
  return type === "choice" ? (choices[value[0]] ?? "") : value[0];
}

export function encodeParam(
  { name, type, choices }: Param,
  value: unknown,
  dimensions: number,
): Float64Array {
  const numbers = new Float64Array(3);
  if (type === "choice") {
    numbers[0] = choose(name, value ?? null, choices) ?? 0;
  } else if (type !== "bool") {
    numbers.set(toNumbers(`params.${name}`, value, type === "vector" ? 3 : 1, dimensions));
  } else if (typeof value === "boolean") {
    numbers[0] = Number(value);
  } else {
    throw new SiltError("input", `'${name}' must be true or false`);
  }
  return numbers;
}
