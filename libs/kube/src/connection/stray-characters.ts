const strays = [
  ['fence', /^```/],
  ['space', /[^\S \t\r]/],
  ['tab', /^ *\t/],
] as const;

/** What a line of YAML has brought along from the page or chat that it was copied from. */
export function strayIn(line: string): (typeof strays)[number][0] | undefined {
  return strays.find(([, pattern]) => pattern.test(line))?.[0];
}
