// The parts of Emscripten's module that the library uses. The build supplies it under this name.
declare module "emscripten-engine" {
  export interface Module {
    [cFunction: `_${string}`]: (...values: number[]) => number;
    HEAPU8: Uint8Array<ArrayBuffer>;
    UTF8ToString(address: number): string;
    addFunction(body: (...values: number[]) => unknown, signature: string): number;
    loadWebAssemblyModule(bytes: Uint8Array, flags: { loadAsync: true }): Promise<object>;
    preloadedWasm: Record<string, object>;
    FS: {
      analyzePath(path: string): { exists: boolean };
      chdir(path: string): void;
      mkdirTree(path: string): void;
      readFile(path: string): Uint8Array<ArrayBuffer>;
      unlink(path: string): void;
      utime(path: string, accessed: number, modified: number): void;
      writeFile(path: string, data: string | Uint8Array): void;
    };
    GL: {
      buffers: (WebGLBuffer | null)[];
      framebuffers: (WebGLFramebuffer | null)[];
      programs: (WebGLProgram | null)[];
      renderbuffers: (WebGLRenderbuffer | null)[];
      syncs: (WebGLSync | null)[];
      textures: (WebGLTexture | null)[];
      vaos: (WebGLVertexArrayObject | null)[];
      getNewId(table: unknown[]): number;
      makeContextCurrent(handle: number): boolean;
      registerContext(gl: WebGL2RenderingContext, attributes: { majorVersion: 2 }): number;
    };
  }

  export default function instantiate(options: { wasmBinary: Uint8Array }): Promise<Module>;
}
