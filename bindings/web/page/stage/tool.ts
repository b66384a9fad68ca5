// Pulling and pushing particles, and dragging colliders, as in app/viewer/view_tool.c. Strengths and
// speeds follow from the scene's size and gravity, so the tool feels alike in every solver.
import type { Collider, Force, Vec3, World } from "silt";
import type { Camera, Point } from "./camera.js";
import { add, clamp, DEGREE, length, scaled, subtract } from "./vector.js";

export type ToolMode = "pull" | "push" | "move";

/** Degrees about x, then y, then z. Where y is a right angle, x and z turn about the same axis. */
function rotationOf(collider: Collider): Vec3 {
  const [x, y, z, w] = collider.state.orientation;
  const sum = Math.atan2(z + x, w - y);
  const difference = Math.atan2(z - x, w + y);
  const middle = 2 * Math.atan2(Math.hypot(w + y, z - x), Math.hypot(w - y, z + x)) - Math.PI / 2;
  return scaled([sum - difference, middle, sum + difference], 1 / DEGREE);
}

export class Tool {
  /** Of its reach, in heights of the picture. */
  radius = 0.1;
  /** While it has hold of something. */
  mode?: ToolMode;
  /** Ahead of the camera, where it took hold. */
  #depth = 0;
  #at: Vec3 = [0, 0, 0];
  #target: Vec3 = [0, 0, 0];
  /** From where it took hold of a collider to that collider's position. */
  #offset: Vec3 = [0, 0, 0];
  /** Held, or still on its way to where it was let go. */
  #collider?: Collider;
  #forces?: { pull: Force; wind: Force };
  readonly #size: number;
  /** Gravity, or in a light scene what crosses it in about a second. */
  readonly #acceleration: number;

  constructor(
    private readonly world: World,
    private readonly camera: Camera,
    /** Hears of each change that it makes to the world. */
    private readonly onEdit: () => void,
  ) {
    const { min, max } = world.domain;
    const gravity = length(world.gravity);
    this.#size = Math.max(...subtract(max, min).slice(0, world.dimensions));
    this.#acceleration = gravity > 0 ? Math.max(gravity, 0.2 * this.#size) : 2 * this.#size;
  }

  #under(cursor: Point): Vec3 {
    const { origin, direction } = this.camera.ray(cursor);
    return add(origin, direction, this.#depth);
  }

  /** In 3D a floor or a container is behind nearly everything, and is taken only when asked for. */
  #pickCollider(cursor: Point, wanted: ToolMode): ReturnType<World["pickCollider"]> {
    if (wanted === "push") return null;
    const slack = 0.012 * this.camera.span(1);
    const hit = this.world.pickCollider({ ...this.camera.ray(cursor), slack });
    if (!hit || wanted === "move") return hit;
    const { shape, side } = hit.collider;
    return shape === "plane" || (side === "container" && this.world.dimensions === 3) ? null : hit;
  }

  #pickParticle(cursor: Point, slack: number): number {
    if (this.world.dimensions === 2) return 0;
    return this.world.pickParticle({ ...this.camera.ray(cursor), slack }) ?? Infinity;
  }

  /** Takes hold of what is under the cursor. It gives false if that is nothing. */
  press(cursor: Point, wanted: ToolMode): boolean {
    const hit = this.#pickCollider(cursor, wanted);
    let depth = wanted === "move" ? Infinity : this.#pickParticle(cursor, 0);
    if (hit && hit.distance <= depth) {
      this.mode = "move";
      this.#collider = hit.collider;
      this.#depth = hit.distance;
      this.#at = this.#target = hit.collider.state.position;
      this.#offset = subtract(this.#at, this.#under(cursor));
      return true;
    }
    if (depth === Infinity && wanted !== "move") {
      depth = this.#pickParticle(cursor, 0.6 * this.radius * this.camera.span());
    }
    if (depth === Infinity) return false;
    this.mode = wanted;
    this.#collider = undefined;
    this.#depth = depth;
    this.#offset = [0, 0, 0];
    this.aim(cursor, false);
    this.#at = this.#target;
    return true;
  }

  aim(cursor: Point, paused: boolean): void {
    if (!this.mode) return;
    const collider = this.#collider;
    const target = (this.#target = add(this.#under(cursor), this.#offset));
    if (!collider || collider.mass > 0) {
      const { min, max } = this.world.domain;
      for (const axis of ([0, 1, 2] as const).slice(0, this.world.dimensions)) {
        target[axis] = clamp(target[axis], min[axis], max[axis]);
      }
    }
    if (collider && paused) {
      // With no time passing it cannot sweep, so it jumps.
      const still = { velocity: [0, 0, 0], spin: [0, 0, 0] };
      collider.set({ position: target, rotation: rotationOf(collider), ...still });
      this.#at = target;
      this.onEdit();
    }
  }

  /** A dynamic collider is thrown with the speed that it has. Any other goes on to the cursor. */
  release(paused: boolean): void {
    const forces = this.#forces;
    this.#forces = this.mode = undefined;
    if (paused || this.#collider?.mass) this.#collider = undefined;
    forces?.pull.remove();
    forces?.wind.remove();
    if (forces) this.onEdit();
  }

  /** Before each step. */
  apply(): void {
    if (!this.mode && !this.#collider) return;
    this.onEdit();
    // No faster than a fall across the scene, which its solvers are already fit for. Going half of
    // the way smooths the cursor's jumps.
    const stride = Math.sqrt(this.#acceleration * this.#size) / this.world.fps;
    const way = subtract(this.#target, this.#at);
    const arrived = length(way) < 1e-3 * this.#size;
    const step = scaled(way, arrived ? 1 : Math.min(0.5, stride / length(way)));
    this.#at = add(this.#at, step);
    if (!this.#collider) return this.#applyForces(scaled(step, this.world.fps));
    this.#collider.move(this.#at);
    if (arrived && !this.mode) this.#collider = undefined;
  }

  // A pull alone would set particles orbiting, and leave them behind. A wind at the tool's own
  // velocity overdamps the well and carries them along, and they are thrown when it lets go.
  #applyForces(velocity: Vec3): void {
    const pulling = this.mode === "pull";
    const strength = 8 * this.#acceleration;
    const radius = 2 * this.radius * this.camera.span(this.#depth); // it has faded well before this
    const reach = { position: this.#at, radius };
    const damping = (pulling ? 3 : 0.3) * Math.sqrt(strength / radius);
    const pull = { ...reach, kind: "attractor", strength: pulling ? strength : -strength } as const;
    const wind = { ...reach, kind: "wind", strength: damping, vector: velocity } as const;
    this.#forces?.pull.set(pull);
    this.#forces?.wind.set(wind);
    this.#forces ??= { pull: this.world.addForce(pull), wind: this.world.addForce(wind) };
  }
}
