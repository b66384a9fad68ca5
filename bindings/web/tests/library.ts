// A blank page of the site, with the library in it.
import type { Page } from "@playwright/test";
import type * as library from "../src/silt.js";
import { test as base } from "./support.js";

declare global {
  const lib: typeof library;
  /** The code and message of what `work` throws. */
  function refusal(work: () => unknown): Promise<string>;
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
    Object.assign(globalThis, { lib, refusal });
  }, `${site}silt.js`);
}

export const test = base.extend({
  page: async ({ page, site }, use) => {
    await openBlank(page, site);
    await use(page);
  },
});

export { BUILD, ROOT, expect, native } from "./support.js";
