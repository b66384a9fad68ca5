// The page as its user meets it, for the page's tests. They see only what is on the screen.
import { deflateSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { test as base } from "./support.js";

/** 100 red particles at rest in the middle of a black picture. */
export const DOTS = `dimensions: 2
domain: {max: [1.6, 0.9]}
gravity: [0, 0]
background: "#000000"
groups:
  dots:
    solver: vfx
    radius: 0.01
    sources:
      - {fill: box, min: [0.7, 0.35], max: [0.9, 0.55]}
    style: {color: "#ff0000"}
`;

/** They drift to the right, a sixteenth of the domain in six frames. */
export const DRIFT = DOTS.replace("0.55]}", "0.55], velocity: [1, 0]}");

/** The same in 3D, with a green ball to the right of them. */
export const SOLID = `domain: {min: [-1, -1, -1], max: [1, 1, 1]}
gravity: [0, 0, 0]
background: "#000000"
shadows: false
camera: {position: [0, 0, 3], target: [0, 0, 0]}
groups:
  dots:
    solver: vfx
    radius: 0.025
    sources: [{fill: box, min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}]
    style: {color: "#ff0000"}
colliders:
  ball: {shape: sphere, position: [0.7, 0, 0], radius: 0.15, color: "#00ff00"}
`;

/** The end of a link to a scene. */
export function fragment(text: string, rest: object = {}) {
  const json = JSON.stringify({ title: "Sent", text, tuning: [], ...rest });
  return `#scene=${deflateSync(json).toString("base64url")}`;
}

export type Files = Record<string, string | Uint8Array>;

/** The share of a picture that has one colour, and its middle, from the top left, from 0 to 1. */
export interface Patch {
  area: number;
  x: number;
  y: number;
}

export class Playground {
  constructor(
    readonly page: Page,
    readonly site: string,
  ) {}

  get canvas() {
    return this.page.locator("#canvas");
  }
  get alert() {
    return this.page.getByRole("alert");
  }
  get count() {
    return this.page.locator("#count");
  }
  get title() {
    return this.page.locator("#title");
  }
  get problems() {
    return this.page.locator(".problems:visible");
  }
  get code() {
    return this.page.locator(".cm-content:visible");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async frame() {
    return Number(await this.page.locator("#frame").textContent());
  }

  /** Opens the page, paused, and drops a scene on it. */
  async start(scene = DOTS, files: Files = {}) {
    await this.page.goto(this.site + fragment(DOTS));
    await expect(this.title).toHaveText("Sent");
    await this.drop({ "test.yaml": scene, ...files });
    await this.shows("test.yaml");
  }

  /** Waits until that scene has been drawn. */
  async shows(title: string) {
    await expect(this.title).toHaveText(title);
    await this.settle();
  }

  async settle() {
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  async drop(files: Files, onto = "#canvas") {
    const listed = Object.entries(files).map(([name, data]) => ({
      name,
      bytes: Array.from(Buffer.from(data)),
    }));
    const dataTransfer = await this.page.evaluateHandle((listed) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of listed) {
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      }
      return transfer;
    }, listed);
    await this.page.dispatchEvent(onto, "dragover", { dataTransfer });
    await expect(this.page.locator("#drop")).toBeVisible();
    await this.page.dispatchEvent(onto, "drop", { dataTransfer });
    await expect(this.page.locator("#drop")).toBeHidden();
  }

  async step(frames: number) {
    for (let done = 0, frame = await this.frame(); done < frames; done++) {
      await this.button("Step").click();
      await expect(this.page.locator("#frame")).toHaveText(String(++frame));
    }
  }

  async runs(frames = 3) {
    const from = await this.frame();
    await expect.poll(() => this.frame()).toBeGreaterThanOrEqual(from + frames);
  }

  async tab(name: "Parameters" | "Scene" | "GLSL") {
    await this.page.getByRole("tab", { name }).click();
    if (name !== "Parameters") await expect(this.code).toBeVisible();
  }

  async type(text: string) {
    await this.code.click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  /** A place in the picture, from 0 to 1, on the page. */
  async at(x: number, y: number) {
    const box = await this.canvas.boundingBox();
    if (!box) throw new Error("the canvas is not shown");
    return { x: box.x + x * box.width, y: box.y + y * box.height };
  }

  async hover(x: number, y: number) {
    const place = await this.at(x, y);
    await this.page.mouse.move(place.x, place.y, { steps: 3 });
  }

  async patch(channel: "red" | "green" | "blue" = "red") {
    await this.settle();
    const style = "#stage > :not(canvas) { visibility: hidden }";
    const clip = (await this.canvas.boundingBox()) ?? undefined;
    return this.patchOf(await this.page.screenshot({ clip, style }), channel);
  }

  patchOf(png: Uint8Array, channel: "red" | "green" | "blue" = "red"): Promise<Patch> {
    const task = { png: Buffer.from(png).toString("base64"), c: "rgb".indexOf(channel.charAt(0)) };
    return this.page.evaluate(async ({ png, c }) => {
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const { width, height } = image;
      const canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext("2d", { willReadFrequently: true });
      context?.drawImage(image, 0, 0);
      const data = context?.getImageData(0, 0, width, height).data ?? [];
      let [count, x, y] = [0, 0, 0];
      for (let i = 0; i < width * height; i++) {
        const others = Math.max(data[4 * i + ((c + 1) % 3)], data[4 * i + ((c + 2) % 3)]);
        if (data[4 * i + c] < 40 + 2 * others) continue;
        [count, x, y] = [count + 1, x + (i % width), y + Math.floor(i / width)];
      }
      return { area: count / (width * height), x: x / count / width, y: y / count / height };
    }, task);
  }
}

export const test = base.extend<{ app: Playground }>({
  viewport: { width: 960, height: 584 },
  app: async ({ page, site }, use) => {
    const refused: string[] = [];
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) refused.push(message.text());
    });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await use(new Playground(page, site));
    expect(refused).toEqual([]);
  },
});

export { expect };
