// The camera and the tool by keyboard, while the picture has the focus.
import type { Point } from "./camera.js";
import { chosenTool, type Hand } from "./hand.js";
import type { Player } from "./player.js";

const STRIDE = 0.04;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -STRIDE, y: 0 },
  ArrowRight: { x: STRIDE, y: 0 },
  ArrowUp: { x: 0, y: STRIDE },
  ArrowDown: { x: 0, y: -STRIDE },
};
const ZOOMS: Record<string, number> = { "+": 1 / 1.12, "=": 1 / 1.12, "-": 1.12 };
const MIDDLE = { x: 0, y: 0 };

export function attachKeys(player: Player, hand: Hand): void {
  const { canvas } = player;
  const letGo = (): void => {
    hand.release();
    hand.hideRing();
  };

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [by, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (by && hand.grip) {
      hand.moveTo({ x: hand.cursor.x + by.x, y: hand.cursor.y + by.y });
    } else if (by) {
      const against = { x: -by.x, y: -by.y }; // the camera goes the arrow's way
      player.attempt(({ camera }) => camera[event.shiftKey ? "pan" : "orbit"](against));
    } else if (zoom) {
      player.attempt(({ camera }) => camera.zoom(zoom, MIDDLE));
    } else if (event.key === "Enter") {
      if (hand.grip) return;
      hand.moveTo(MIDDLE);
      hand.press(chosenTool());
    } else {
      return;
    }
    event.preventDefault();
  });
  canvas.addEventListener("keyup", ({ key }) => key === "Enter" && letGo());
  canvas.addEventListener("blur", letGo);
}
