// A blank page of the site, with the library in it.
import type { Page } from "@playwright/test";
import type * as library from "../src/silt.js";
import { test as base } from "./support.js";

declare global {
  const lib: typeof library;
  /** The code and message of what `work` throws. */
  function refusal(work: () => unknown): Promise<string>;
  /** A 2D scene of one group, `a`, which has one ball at rest unless `group` gives it sources. */
  function flat(group?: object, rest?: object): object;
  /** The RGBA of the pixel that is these shares across and up a picture. */
  function pixel(picture: library.Picture, x: number, y: number): number[];
}

export async function openBlank(page: Page, site: string) {
  await page.route("**/blank.html", (route) =>
    route.fulfill({ contentType: "text/html", body: "<body>" }),
  );
  await page.goto(`${site}blank.html`);
  await page.evaluate(async (url) => {
    const lib = await import(url);
    const refusal = async (work: () => unknown) => {
      try {
        await work();
        return "no error";
      } catch (error) {
        return error instanceof lib.SiltError
          ? `${error.code}: ${error.message}`
          : `other: ${error}`;
      }
    };
    const flat = (group = {}, rest = {}) => {
      const sources = [{ fill: "circle", position: [0.5, 0.5], radius: 0.051 }];
      return {
        dimensions: 2,
        size: [64, 64],
        groups: { a: { solver: "vfx", radius: 0.05, sources, ...group } },
        ...rest,
      };
    };
    const pixel = ({ width, height, data }: library.Picture, x: number, y: number) => {
      const at = 4 * (Math.floor((1 - y) * height) * width + Math.floor(x * width));
      return [...data.subarray(at, at + 4)];
    };
    Object.assign(globalThis, { lib, refusal, flat, pixel });
  }, `${site}silt.js`);
}

export const test = base.extend({
  page: async ({ page, site }, use) => {
    await openBlank(page, site);
    await use(page);
  },
});

export { BUILD, ROOT, expect, native } from "./support.js";
