// Linking a solver's .wasm into an engine.
import type { Engine } from "./engine.js";
import { SiltError, reason } from "./error.js";

const FROM_THE_LINKER = [
  "abort",
  "memory",
  "__indirect_function_table",
  "__memory_base",
  "__table_base",
  "__stack_pointer",
];

let linked = 0;

/** Emscripten would leave a missing function to crash the first time that it is called. */
async function check(engine: Engine, bytes: Uint8Array<ArrayBuffer>, label: string): Promise<void> {
  const compiled = await WebAssembly.compile(bytes).catch(() => null);
  const exported = compiled ? WebAssembly.Module.exports(compiled).map(({ name }) => name) : [];
  if (
    !compiled ||
    !exported.includes("silt_plugin") ||
    !WebAssembly.Module.customSections(compiled, "dylink.0").length
  ) {
    const what = compiled ? "is WebAssembly, but not a silt solver" : "is not WebAssembly";
    throw new SiltError(
      "solver",
      `${label} ${what}; build a solver for the browser with silt-wasm`,
    );
  }
  const missing = WebAssembly.Module.imports(compiled)
    .map(({ name }) => name)
    .filter(
      (name) =>
        !FROM_THE_LINKER.includes(name) &&
        !exported.includes(name) &&
        !(`_${name}` in engine.module),
    );
  if (missing.length) {
    throw new SiltError(
      "solver",
      `${label} uses ${missing.join(", ")}, which silt does not offer solvers in a browser`,
    );
  }
}

/** Gives the silt_solver, and the folder in which the engine watches for edits of its GLSL. */
export async function link(
  engine: Engine,
  bytes: Uint8Array<ArrayBuffer>,
  label: string,
): Promise<{ address: number; folder: string }> {
  await check(engine, bytes, label);
  const folder = `/solvers/${++linked}`;
  const path = `${folder}/solver.wasm`;
  const { module } = engine;
  module.FS.mkdirTree(folder);
  module.FS.writeFile(path, bytes);
  module.FS.utime(path, 0, 0);
  // Older browsers compile only a few kilobytes synchronously, so this is done ahead of dlopen.
  module.preloadedWasm[path] = await module
    .loadWebAssemblyModule(bytes, { loadAsync: true })
    .catch((cause: unknown) => {
      throw new SiltError("solver", `cannot load ${label}: ${reason(cause)}`);
    });
  try {
    return { address: engine.ask("silt_registry_load", engine.registry, path), folder };
  } catch (cause) {
    throw cause instanceof SiltError
      ? new SiltError(cause.code, cause.message.replace(path, label))
      : cause;
  }
}
