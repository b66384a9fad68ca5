// Steering the camera, and rays through the picture, as in app/viewer/view_camera.c.
import type { Vec3, View, World } from "silt";
import { add, clamp, cross, DEGREE, length, scaled, subtract, unit } from "./vector.js";

/** A place in the picture, from its middle, in heights of the picture, with y up. */
export interface Point {
  x: number;
  y: number;
}

export type Pose = Pick<View, "position" | "target" | "fov" | "span">;

interface Basis {
  eye: Vec3;
  right: Vec3;
  up: Vec3;
  ahead: Vec3;
  /** To the target. */
  distance: number;
  parallel: boolean;
}

const poseOf = ({ position, target, fov, span }: Pose): Pose => ({ position, target, fov, span });

export class Camera {
  /** Where the user has put it, which then overrides the scene's. */
  moved?: Pose;

  constructor(
    private readonly world: World,
    private readonly canvas: HTMLCanvasElement,
  ) {}

  /** The scene's own, at the scene's own size. */
  scenePose(): Pose {
    const [width, height] = this.world.size;
    return poseOf(this.world.view({ width, height }));
  }

  /** What to change in the scene's view. A narrow canvas is kept from cutting off its sides. */
  changes(): Partial<Pose> {
    if (this.moved) return this.moved;
    const [width, height] = this.world.size;
    const wider = (0.9 * width * this.canvas.height) / (height * this.canvas.width);
    if (wider <= 1) return {};
    const own = this.scenePose();
    const fitted = JSON.stringify(own) !== JSON.stringify(poseOf(this.world.view()));
    if (fitted) return {};
    const fov = (2 * Math.atan(wider * Math.tan((own.fov * DEGREE) / 2))) / DEGREE;
    return { ...own, fov: Math.min(fov, Math.max(own.fov, 120)), span: own.span * wider };
  }

  #look(): Pose & Basis {
    const view = this.world.view(this.changes());
    const pose = poseOf(view);
    if (this.world.dimensions === 2) {
      const eye: Vec3 = [view.target[0], view.target[1], 0];
      const axes = { right: [1, 0, 0] as Vec3, up: [0, 1, 0] as Vec3, ahead: [0, 0, -1] as Vec3 };
      return { ...pose, ...axes, eye, distance: 0, parallel: true };
    }
    const sight = subtract(view.target, view.position);
    const ahead = unit(sight);
    const vertical = Math.hypot(ahead[0], ahead[2]) < 1e-4;
    const right = unit(cross(ahead, vertical ? [0, 0, -1] : [0, 1, 0]));
    const axes = { right, up: cross(right, ahead), ahead };
    const parallel = view.orthographic;
    return { ...pose, ...axes, eye: view.position, distance: length(sight), parallel };
  }

  /** Metres from the bottom of the picture to the top, by default at the target. */
  span(depth?: number): number {
    const { parallel, span, fov, distance } = this.#look();
    return parallel ? span : 2 * Math.tan((fov * DEGREE) / 2) * (depth ?? distance);
  }

  /** Its direction goes one metre ahead, so that distances along it are depths. */
  ray(through: Point): { origin: Vec3; direction: Vec3 } {
    const { eye, right, up, ahead, parallel } = this.#look();
    const offset = scaled(add(scaled(right, through.x), up, through.y), this.span(1));
    return parallel
      ? { origin: add(eye, offset), direction: ahead }
      : { origin: eye, direction: add(ahead, offset) };
  }

  /** It stops short of the poles, where the picture would flip over. In 2D it pans. */
  orbit(by: Point): void {
    if (this.world.dimensions === 2) return this.pan(by);
    const look = this.#look();
    const yaw = Math.atan2(-look.right[2], look.right[0]) - 3 * by.x;
    const pitch = clamp(Math.asin(clamp(-look.ahead[1], -1, 1)) - 3 * by.y, -1.55, 1.55);
    const level = Math.cos(pitch);
    const back: Vec3 = [level * Math.sin(yaw), Math.sin(pitch), level * Math.cos(yaw)];
    this.moved = { ...poseOf(look), position: add(look.target, back, look.distance) };
  }

  pan(by: Point): void {
    const look = this.#look();
    const shift = scaled(add(scaled(look.right, by.x), look.up, by.y), -this.span());
    const [position, target] = [add(look.position, shift), add(look.target, shift)];
    this.moved = { ...poseOf(look), position, target };
  }

  /** Above 1 it backs away. What is at `about` stays there. */
  zoom(factor: number, about: Point): void {
    const { min, max } = this.world.domain;
    const size = Math.max(max[0] - min[0], max[1] - min[1]);
    const span = this.span() * factor;
    if (factor < 1 ? span < 1e-4 * size : span > 100 * size) return;
    this.pan({ x: about.x * (factor - 1), y: about.y * (factor - 1) });
    const look = this.#look();
    const advance = look.parallel ? 0 : look.distance * (1 - factor);
    const position = add(look.position, look.ahead, advance);
    this.moved = { ...poseOf(look), position, span: look.span * factor };
  }
}
