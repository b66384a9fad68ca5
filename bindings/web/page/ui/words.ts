// Wording that the page's messages share.

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** silt's messages start in lower case, to follow a prefix. */
export function sentence(message: string): string {
  return message.replace(/^(?!silt )[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

export function counted(count: number): string {
  return count.toLocaleString("en");
}

export function listed(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}
