// What the text formats share.
import { refuse } from "./parts.js";

/** The encoding that a byte-order mark gives, or else UTF-8. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

export function textOf(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);
/** A file's name, without the blanks and quotes round it, and with `/` for each `\`. */
export const nameOf = (text: string): string =>
  text.trim().replace(/^"|"$/g, "").replaceAll("\\", "/");
export const wordsOf = (line: string): string[] => line.match(/\S+/g) ?? [];

/** Programs that follow their locale write a decimal comma. */
export function numberOf(word: string | undefined, line: number): number {
  if (word === undefined) refuse(`the file is truncated or damaged: line ${line} is unfinished`);
  const number = Number(word.replace(",", "."));
  return Number.isFinite(number)
    ? number
    : refuse(`line ${line} has '${word.slice(0, 40)}', which is not a finite number`);
}
