// The files that a scene's text names. A browser gives dropped files no folder, so they are matched
// by the last part of the name.
import type { FileData } from "silt";
import { isScalar, parseDocument, visit } from "yaml";

const NAMING = /^(file|texture|environment)$/;

export function namedFiles(text: string): string[] {
  const names = new Set<string>();
  visit(parseDocument(text, { schema: "failsafe" }), {
    Pair(_, { key, value }) {
      const naming = isScalar(key) && NAMING.test(String(key.value));
      if (naming && isScalar(value) && value.value && !/^(none|false)$/.test(value.value as string))
        names.add(value.value as string);
    },
  });
  return [...names];
}

export const lastPart = (path: string): string => path.replace(/^.*[/\\]/, "").normalize();

/** Those of `files` that the text names, under the names that it uses. */
export function matchFiles(
  text: string,
  files: Record<string, FileData>,
): Record<string, FileData> {
  const offered = Object.entries(files);
  return Object.fromEntries(
    namedFiles(text).flatMap((name) => {
      const wanted = lastPart(name);
      const match =
        offered.find(([given]) => lastPart(given) === wanted) ??
        offered.find(([given]) => lastPart(given).toLowerCase() === wanted.toLowerCase());
      return match ? [[name, match[1]]] : [];
    }),
  );
}
