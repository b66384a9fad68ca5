// One drag on the picture, by mouse, finger or keys, and the ring that shows the tool's reach.
import { find } from "../ui/dom.js";
import type { Point } from "./camera.js";
import type { Player } from "./player.js";
import type { ToolMode } from "./tool.js";
import { clamp } from "./vector.js";

export type Grip = ToolMode | "look" | "pan";

const ring = find("#ring", HTMLElement);

export function chosenTool(): Grip {
  return find("#tools :checked", HTMLInputElement).value as Grip;
}

export class Hand {
  cursor: Point = { x: 0, y: 0 };
  grip?: Grip;

  constructor(private readonly player: Player) {}

  /** With nothing to take hold of, it moves the camera. */
  press(wanted: Grip): void {
    this.player.attempt(({ tool }) => {
      const onCamera = wanted === "look" || wanted === "pan";
      this.grip = onCamera ? wanted : tool.press(this.cursor, wanted) ? tool.mode : "look";
    });
    this.showRing();
  }

  moveTo(cursor: Point): void {
    const by = { x: cursor.x - this.cursor.x, y: cursor.y - this.cursor.y };
    this.cursor = cursor;
    this.showRing();
    if (!this.grip) return;
    this.player.attempt(({ camera, tool }) => {
      if (this.grip === "look") camera.orbit(by);
      else if (this.grip === "pan") camera.pan(by);
      else tool.aim(cursor, this.player.paused);
    });
  }

  release(): void {
    if (!this.grip) return;
    this.grip = undefined;
    this.player.attempt(({ tool }) => tool.release(this.player.paused));
    this.showRing();
  }

  resizeRing(factor: number): void {
    const tool = this.player.rig?.tool;
    if (tool) tool.radius = clamp(tool.radius * factor, 0.01, 0.5);
    this.showRing();
  }

  showRing(): void {
    const { canvas, rig } = this.player;
    const grip = this.grip ?? chosenTool();
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.dataset.grip = grip;
    ring.hidden = !rig || (grip !== "pull" && grip !== "push");
    ring.classList.toggle("held", !!this.grip);
    ring.style.width = `${2 * (rig?.tool.radius ?? 0) * height}px`;
    ring.style.left = `${width / 2 + this.cursor.x * height}px`;
    ring.style.top = `${height / 2 - this.cursor.y * height}px`;
  }

  hideRing(): void {
    ring.hidden = true;
  }
}
