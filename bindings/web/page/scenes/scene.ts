// A scene as the page holds it: its text, its files, and what the user has changed.
import type { FileData } from "silt";
import type { Tuning } from "./tuning.js";

export interface Problem {
  severity: "error" | "warning";
  message: string;
}

export interface Scene {
  title: string;
  /** The file name in its messages. */
  name: string;
  /** What the editor shows, which may not load. */
  text: string;
  /** By the names that the text uses, or as they were dropped. */
  files: Record<string, FileData>;
  tuning: Tuning;
  /** It came in a link, and the user has not lifted the limits on those. */
  linked: boolean;
  /** The gallery's example that it is, until it is edited. */
  example?: string;
  /** Of the last attempt to load it. */
  problems: Problem[];
}

/** For scenes that nobody has asked for in full: a link's, and one that is half typed. */
export const LIMITS = { maxParticles: 200_000, maxTriangles: 200_000 };

export function newScene(name: string, text: string, rest: Partial<Scene> = {}): Scene {
  return {
    title: name,
    name: name.replace(/[:\n]/g, "_"), // a colon ends the name in a message
    text,
    files: {},
    tuning: new Map(),
    linked: false,
    problems: [],
    ...rest,
  };
}

/** Its first line, if that is a comment. */
export function summaryOf(text: string): string {
  return /^#+ *(.{0,240})/.exec(text)?.[1] ?? "";
}

export function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}
