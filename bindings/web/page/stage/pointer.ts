// Mouse, pen and touch on the picture.
import type { Point } from "./camera.js";
import { chosenTool, type Grip, type Hand } from "./hand.js";
import type { Player } from "./player.js";
import { clamp } from "./vector.js";

function gripOf({ button, shiftKey, ctrlKey, metaKey }: PointerEvent): Grip {
  if (button === 0) return ctrlKey || metaKey ? "move" : shiftKey ? "push" : chosenTool();
  return button === 2 && !shiftKey ? "look" : "pan";
}

function pinchOf([a, b]: Point[]): { middle: Point; spread: number } | undefined {
  if (!a || !b) return undefined;
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  return { middle, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 0.01) };
}

export function attachPointer(player: Player, hand: Hand): void {
  const { canvas } = player;
  const down = new Map<number, Point>();
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: (clientX - left - width / 2) / height, y: (top + height / 2 - clientY) / height };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    hand.release();
    if (down.size > 1) return hand.hideRing();
    hand.moveTo(pointOf(event));
    hand.press(gripOf(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    const before = pinchOf([...down.values()]);
    if (down.has(event.pointerId)) down.set(event.pointerId, pointOf(event));
    const after = pinchOf([...down.values()]);
    if (before && after) {
      player.attempt(({ camera }) => {
        camera.pan({ x: after.middle.x - before.middle.x, y: after.middle.y - before.middle.y });
        camera.zoom(before.spread / after.spread, after.middle);
      });
    } else if (hand.grip || event.pointerType !== "touch") {
      hand.moveTo(pointOf(event));
    }
  });

  const lift = (event: PointerEvent): void => {
    down.delete(event.pointerId);
    hand.release();
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => hand.hideRing());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  // A touchpad's pinch comes as a wheel with Ctrl, though no key is down.
  let controlDown = false;
  for (const type of ["keydown", "keyup"] as const) {
    addEventListener(type, (event) => (controlDown = event.ctrlKey), { capture: true });
  }
  addEventListener("blur", () => (controlDown = false));

  const wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pinching = event.ctrlKey && !controlDown;
    const perNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 3 : pinching ? 12 : 100;
    const factor = 1.12 ** clamp(event.deltaY / perNotch, -5, 5);
    if (controlDown || player.rig?.tool.mode) hand.resizeRing(1 / factor);
    else player.attempt(({ camera }) => camera.zoom(factor, pointOf(event)));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
