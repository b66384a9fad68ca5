// The library's public types. Units are SI, y is up, angles are in degrees, and colours are sRGB
// from 0 to 1. docs/web.md is the manual.

/** What silt gives back. In 2D the last number is 0. */
export type Vec3 = [number, number, number];
/** What silt takes: three numbers, or two in 2D. */
export type Vector = ArrayLike<number>;
/** Degrees about x, y and z. In 2D, one number will do. */
export type Turn = Vector | number;
export type FileData = string | ArrayBuffer | ArrayBufferView | Blob;

export interface SiltOptions {
  /** silt makes this canvas's WebGL 2 context. With neither this nor `gl`, it draws offscreen. */
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** The page's own context. silt leaves its state as it found it. */
  gl?: WebGL2RenderingContext;
  /** By default, warnings go to the console. */
  onWarning?: (message: string) => void;
  /** Every world has been lost with the context, and its methods now throw this error. */
  onContextLost?: (error: Error) => void;
  /** Scenes can be loaded again. Solvers and their edits are kept. */
  onContextRestored?: () => void;
  /** Look for WebGL errors in every call, and not just once a frame. */
  debug?: boolean;
}

export interface DeviceInfo {
  vendor: string;
  renderer: string;
  version: string;
  /** WebGL runs on the processor here, so only small scenes move well. */
  software: boolean;
  /** In one group. */
  maxParticles: number;
  /** GPU memory of particles, grids and reductions. */
  bytesInUse: number;
  /** How many times so far silt has had to wait for the browser's GPU process. */
  waits: number;
}

export interface Silt {
  readonly gl: WebGL2RenderingContext;
  readonly info: DeviceInfo;
  /** The built-in solvers and those given to `loadSolver`, in alphabetical order. */
  readonly solverNames: string[];
  /** A solver by its name. A built-in one is fetched the first time. */
  solver(name: string): Promise<Solver>;
  /** Runs a solver's code, from a URL or bytes. Scenes loaded from now on can name it. */
  loadSolver(source: string | URL | ArrayBuffer | ArrayBufferView | Blob): Promise<Solver>;
  /** A world at frame 0, from a scene's text or an object with the same keys. */
  load(scene: FileData | object, options?: LoadOptions): Promise<World>;
  /** Sets the canvas's size in pixels. Worlds draw at that size. */
  resize(width: number, height: number): void;
  /** Frees every world and all that silt holds. */
  dispose(): void;
}

export interface LoadOptions {
  /** The files that the scene names: meshes, particles and textures. */
  files?: Record<string, FileData>;
  /** Meshes that the scene names as its `file`s. */
  meshes?: Record<string, MeshArrays>;
  /** Files that are in neither are fetched from this folder. Without it, none is fetched. */
  baseUrl?: string | URL;
  /** What messages call the scene. The default is "scene.yaml". */
  name?: string;
  /** Each is "dotted.key=YAML", as for the command's `--set`. */
  overrides?: string[];
  /** Limits for scenes that you do not trust. */
  maxParticles?: number;
  maxTriangles?: number;
  /** Hears this world's warnings, in place of the function that `createSilt` was given. */
  onWarning?: (message: string) => void;
}

export interface MeshArrays {
  /** x, y and z of each vertex. In 2D, these are the corners of a polygon. */
  positions: ArrayLike<number>;
  /** The corners of each face in turn. Without them, the vertices are taken in order. */
  indices?: ArrayLike<number>;
  /** How many corners each face has, if they are not all triangles. Faces may be concave. */
  faceSizes?: ArrayLike<number>;
  /** u and v of each vertex, with v upwards, for the texture of cloth or a soft body. */
  uvs?: ArrayLike<number>;
  /** Red, green and blue of each vertex: sRGB, from 0 to 1. A source may take its colours from them. */
  colors?: ArrayLike<number>;
  /** That texture, unless the style has one: a PNG or JPEG file's name, or its bytes. */
  image?: string | Uint8Array;
  /** Some faces had another image, and so have no `uvs`. A scene warns of it. */
  hasOtherImages?: boolean;
  /** Poses that a collider or an emitter takes in turn, in place of `positions`. */
  animation?: {
    /** x, y and z of every vertex, for each pose in turn. */
    poses: ArrayLike<number>;
    fps: number;
    /** The last pose leads to the first. Otherwise it is held. */
    loop?: boolean;
  };
}

export type ParamValue = number | boolean | string | Vector;

export interface Param {
  name: string;
  type: "float" | "int" | "vector" | "bool" | "choice";
  default: ParamValue;
  /** Inclusive, for numbers and for each component of a vector. */
  min: number;
  max: number;
  /** Empty for a pure number. */
  unit: string;
  help: string;
  choices: string[];
  /** It belongs to the solver's generator of particles, and does nothing while a world runs. */
  source: boolean;
  /** It is accepted so that scenes for a like solver run, and has no effect. */
  ignored: boolean;
}

export interface Field {
  name: string;
  type: "float" | "vector" | "int" | "uint";
  unit: string;
  help: string;
}

export interface Solver {
  readonly name: string;
  readonly summary: string;
  readonly params: Param[];
  readonly fields: Field[];
}

export interface View {
  width: number;
  height: number;
  /** 1 to 4: each pixel is the mean of this many, squared. */
  supersample: number;
  background: Vec3;
  transparent: boolean;
  orthographic: boolean;
  position: Vec3;
  /** The middle of the picture. */
  target: Vec3;
  up: Vec3;
  /** In perspective: the vertical angle. */
  fov: number;
  /** In 2D, or if orthographic: metres from the bottom of the picture to the top. */
  span: number;
  /** Towards the sun. */
  light: Vec3;
  shadows: boolean;
  floor: boolean;
  floorColor: Vec3;
  /** Draw over what is there. In 3D, depth is tested and written as a projection with these planes would. */
  overlay: boolean;
  nearPlane: number;
  farPlane: number;
  /** In stops: each doubles the light. */
  exposure: number;
  tonemap: "none" | "filmic" | "reinhard";
  bloom: number;
  /** Motion blur: the share of a frame, at `fps`, for which it is open. */
  shutter: number;
  /** The most pictures that are averaged; 0 for 32. */
  shutterSamples: number;
  fps: number;
  /** How the camera moves in a second, for the blur. Each is 0 if its value is changed without it. */
  positionRate: Vec3;
  targetRate: Vec3;
  fovRate: number;
  spanRate: number;
  /** In stops. */
  environmentExposure: number;
  /** In degrees about y. */
  environmentRotation: number;
  /** It lights the picture, but `background` is behind. */
  hideEnvironment: boolean;
  floorCatchesShadows: boolean;
}

/** An image of all directions: linear RGB or RGBA, top row first, with +y along its top. */
export interface Environment {
  width: number;
  height: number;
  data: Float32Array;
}

export interface DrawOptions extends Partial<View> {
  /** By default, the canvas. */
  framebuffer?: WebGLFramebuffer | null;
}

/** RGBA bytes, top row first, with straight alpha. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** In 2D only the origin counts: it is the point looked at, and every distance is 0. */
export interface Ray {
  origin: Vector;
  direction: Vector;
  /** Metres by which it may miss a particle or a 2D outline. */
  slack?: number;
}

export interface TimelineInfo {
  /** The earliest frame that it can go back to, and the latest simulated since the last edit. */
  first: number;
  reached: number;
  checkpoints: number;
  bytes: number;
  budget: number;
}

/** Goes back and forth among a world's frames, from checkpoints in memory. */
export interface Timeline {
  readonly info: TimelineInfo;
  /** Advances one frame, in place of the world's own `step`. From before an edit, it is an edit. */
  step(): void;
  /** Call this on any other change to how the world will go on. It forgets the later frames. */
  edit(): void;
  /** The frame that a seek would end at. Before the last edit, that is a checkpoint's. */
  nearest(frame: number): number;
  /** Goes there, with the same bits as before. After `maxSteps`, call it again to go on. */
  seek(frame: number, maxSteps?: number): void;
  dispose(): void;
}

export interface World {
  readonly dimensions: 2 | 3;
  readonly domain: { min: Vec3; max: Vec3 };
  readonly gravity: Vec3;
  /** The scene's frame rate, length and picture size. */
  readonly fps: number;
  readonly frames: number;
  readonly size: [number, number];
  /** How many frames it has stepped, and how many seconds those were. */
  readonly frame: number;
  readonly time: number;
  /** The GPU has finished the last frame, so that the next `step` will not wait for it. */
  readonly ready: boolean;
  readonly groups: Group[];
  readonly colliders: Collider[];
  readonly probes: Probe[];

  group(name: string): Group;
  collider(name: string): Collider;
  probe(name: string): Probe;
  /** `null` ends an animation, and leaves the value as it is. */
  animate(key: "gravity", animation: Animation | null): void;
  addCollider(options: ColliderOptions): Collider;
  addForce(options: ForceOptions): Force;
  addProbe(options: ProbeOptions): Probe;

  /** Advances one frame, by default of 1 / `fps` seconds. */
  step(seconds?: number): void;
  /**
   * Makes births, turbulence and gusts repeat, or with 0 no longer. In every period, emitters do
   * what they would do in the one that begins at `start`. A restart goes back to the scene's.
   */
  setPeriod(seconds: number, start?: number): void;
  /** The time from which its particles repeat. If they never will, it throws the reason. */
  repeatsFrom(): number;
  /** Resolves once the world is `ready`. */
  whenReady(): Promise<void>;
  /** Lights a 3D world by this image, or with null by `light`. A restart goes back to the scene's. */
  setEnvironment(image: Environment | null): void;
  /** The scene's view now, at the canvas's size, with these changes and its camera worked out. */
  view(changes?: Partial<View>): View;
  /** Draws that view. */
  draw(changes?: DrawOptions): void;
  /** Draws that view offscreen, by default at the scene's size, and reads it back. */
  capture(changes?: Partial<View>): Promise<Picture>;

  /** The first visible collider on the ray. Distances are in lengths of its direction. */
  pickCollider(ray: Ray): { collider: Collider; distance: number } | null;
  /** The distance to the first particle on the ray. This waits for the GPU. */
  pickParticle(ray: Ray): number | null;

  /**
   * Back to frame 0, with each group's present solver and parameters. Groups stay valid; colliders,
   * emitters and forces must be asked for or added again.
   */
  restart(): void;
  /**
   * Begins a timeline at this frame, and ends any other. Its checkpoints take at most so many MiB, by
   * default 256. Begin another after a restart, or a change of solver, emitters or colliders.
   */
  createTimeline(mebibytes?: number): Timeline;
  /** A checkpoint file, which native silt opens too. */
  save(): Uint8Array<ArrayBuffer>;
  /** Goes on from a checkpoint of the same scene. One that does not match changes nothing. */
  restore(checkpoint: ArrayBuffer | ArrayBufferView): void;
  dispose(): void;
}

export interface Stats {
  count: number;
  /** Of the last frame. */
  substeps: number;
  mass: number;
  kineticEnergy: number;
  potentialEnergy: number;
  momentum: Vec3;
  maxSpeed: number;
  minRadius: number;
  maxRadius: number;
}

export type FieldArray = Float32Array | Int32Array | Uint32Array;
export type FieldArrays<Name extends string> = {
  [N in Name]: N extends "id"
    ? Uint32Array
    : N extends "position" | "velocity" | "radius" | "mass"
      ? Float32Array
      : FieldArray;
};

/** Each field has a value for every new particle, or one for all. A vector is three numbers. */
export interface NewParticles {
  position: ArrayLike<number>;
  radius: number | ArrayLike<number>;
  [field: string]: number | ArrayLike<number>;
}

export interface Group {
  readonly name: string;
  readonly solver: Solver;
  /** The present value of every parameter. */
  readonly params: Record<string, ParamValue>;
  readonly emitters: Emitter[];
  /** Its solver's GLSL, by file name. */
  readonly sources: Record<string, string>;

  /** Sets all of them or, if one is wrong, none. */
  setParams(values: Record<string, ParamValue>): void;
  /** Keeps the particles. If it fails, the group runs on as it was. */
  setSolver(solver: string | Solver): Promise<void>;
  /**
   * Replaces one of `sources`, for every group that this solver runs now or later. `null` brings
   * back the original. If it does not compile, the groups run on as they were.
   */
  setSource(file: string, glsl: string | null): void;
  /** Compiles all its kernels now, for the scenery as it is, so that no frame has to. */
  compile(): void;
  animate(key: `params.${string}` | `style.${string}`, animation: Animation | null): void;
  addEmitter(options: EmitterOptions): Emitter;

  add(particles: NewParticles): void;
  remove(ids: ArrayLike<number>): void;
  /** Copies of fields as they are now, in order of id, with three floats for a vector. */
  read<Name extends string>(fields: readonly Name[]): Promise<FieldArrays<Name>>;
  /** This waits for the GPU unless the world is `ready`. */
  stats(): Stats;
}

/** A value over time; see docs/animation.md. What it animates is named as in a scene. */
export interface Animation {
  keyframes: readonly { time: number; value: number | Vector }[];
  ease?: "linear" | "smooth" | "step";
  loop?: boolean;
}

/** Steady motion from a pose. A rotation turns about x, then y, then z; 2D uses only z. */
export interface Motion {
  position?: Vector;
  rotation?: Turn;
  velocity?: Vector;
  /** Degrees a second, about this vector. */
  spin?: Turn;
}

/** The members of silt_collider_desc; see silt/scenery.h. */
export interface ColliderOptions extends Motion {
  name?: string;
  shape?: "plane" | "sphere" | "box" | "capsule" | "mesh" | "cylinder";
  mesh?: MeshArrays;
  side?: "usual" | "solid" | "container" | "hollow";
  /** The groups that it acts on. By default, all. */
  groups?: string[];
  radius?: number;
  length?: number;
  extent?: Vector;
  scale?: Vector | number;
  restitution?: number;
  friction?: number;
  slip?: number;
  /** With a mass, a solid sphere or box is dynamic. */
  mass?: number;
  color?: Vector;
  visible?: boolean;
  holdout?: boolean;
  /** It is drawn clear, and is white unless it has a `color`. */
  glass?: boolean;
  shadowCatcher?: boolean;
  measured?: boolean;
  /** Particles that touch it are removed. */
  removes?: boolean;
}

export interface ColliderState {
  position: Vec3;
  /** A quaternion: x, y, z, w. */
  orientation: [number, number, number, number];
  velocity: Vec3;
  spin: Vec3;
  /** What particles gave it in the last frame, if it is measured or dynamic. */
  impulse: Vec3;
  angularImpulse: Vec3;
}

export interface Collider {
  /** Empty if it has none. */
  readonly name: string;
  readonly shape: NonNullable<ColliderOptions["shape"]>;
  readonly side: NonNullable<ColliderOptions["side"]>;
  readonly mass: number;
  readonly state: ColliderState;
  /** Glides there over the next frame, pushing what it meets. By default it does not turn. */
  move(position: Vector, rotation?: Turn): void;
  /** Each vertex of its mesh glides there over the next frame. They are as in `MeshArrays`. */
  deform(positions: ArrayLike<number>): void;
  set(changes: ColliderOptions): void;
  animate(key: string, animation: Animation | null): void;
  remove(): void;
}

/** One number, or two to draw evenly between. */
export type Range = number | readonly [number, number];

/** The members of silt_emitter_desc; see silt/scenery.h. */
export interface EmitterOptions extends Motion {
  shape?: "point" | "cone" | "sphere" | "box" | "mesh" | "nozzle" | "particles";
  mesh?: MeshArrays;
  rate?: number;
  flow?: number;
  start?: number;
  stop?: number;
  radius?: number;
  extent?: Vector;
  direction?: Vector;
  angle?: number;
  speed?: Range;
  inherit?: number;
  lifetime?: Range;
  particleRadius?: Range;
  mass?: Range;
  seed?: number;
  local?: boolean;
  /** Each particle takes the mesh's `colors` where it is born. */
  meshColors?: boolean;
  /** The name of a group, whose particles become the parents of this one's. */
  from?: string;
  when?: "alive" | "birth" | "hit" | "death";
  count?: number;
  minSpeed?: number;
  inheritColor?: number;
  budget?: number;
}

export interface Emitter {
  /** What its particles have in their `emitter` field. */
  readonly id: number;
  /** Glides there over the next frame, emitting along the way. By default it does not turn. */
  move(position: Vector, rotation?: Turn): void;
  /** Each vertex of its mesh glides there over the next frame. They are as in `MeshArrays`. */
  deform(positions: ArrayLike<number>): void;
  set(changes: EmitterOptions): void;
  animate(key: string, animation: Animation | null): void;
  remove(): void;
}

/** The members of silt_force_desc; see silt/scenery.h. */
export interface ForceOptions {
  kind?: "wind" | "attractor" | "vortex" | "turbulence" | "surface" | "home" | "field";
  groups?: string[];
  strength?: number;
  position?: Vector;
  vector?: Vector;
  radius?: number;
  length?: number;
  frequency?: number;
  gusts?: number;
  start?: number;
  stop?: number;
  mesh?: MeshArrays;
  /** A vector at the centre of each cell: three numbers each, with x varying fastest. */
  field?: { cells: Vec3; min: Vec3; max: Vec3; vectors: ArrayLike<number> };
  rotation?: Turn;
  scale?: Vector | number;
  damping?: number;
  tiled?: boolean;
  velocities?: boolean;
}

export interface Force {
  set(changes: ForceOptions): void;
  animate(key: string, animation: Animation | null): void;
  remove(): void;
}

/** The members of silt_probe_desc; see silt/probe.h. */
export interface ProbeOptions {
  kind?: "point" | "height" | "box";
  name?: string;
  groups?: string[];
  field?: string;
  position?: Vector;
  radius?: number;
  min?: Vector;
  max?: Vector;
}

export interface Probe {
  readonly name: string;
  /** Such as `{ height, depth }`, or NaN at a point that sees no particle. Waits for the GPU. */
  read(): Record<string, number>;
  remove(): void;
}
