// What the browser tests share: a file server, and a watch on what pages fetch and throw.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");

/** For fast-check. `make fuzz` shares its time among a file's `count` properties. */
export function fuzzing(count: number) {
  const seconds = Number(process.env.FUZZ_SECONDS ?? 0) / count;
  const runs = seconds ? { numRuns: Infinity, interruptAfterTimeLimit: 1000 * seconds } : {};
  return { runs, timeout: 1000 * (seconds + 60) };
}

export async function serve(folder: string) {
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, close: () => server.close().closeAllConnections() };
}

/** Runs the native command, and gives what it printed. */
export function native(...words: string[]) {
  return execFileSync(`${BUILD}/silt`, words, { encoding: "utf8", stdio: "pipe" });
}

/** `site` is the URL of build/web, which is a subfolder of the server. */
export const test = base.extend<object, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const server = await serve(BUILD);
      await use(`${server.url}web/`);
      server.close();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`uncaught: ${error.message}`));
    page.on("request", (request) => {
      if (!/^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url())) {
        faults.push(`fetched ${request.url()}`);
      }
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };
