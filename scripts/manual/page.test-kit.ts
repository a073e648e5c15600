// How a page of the manual is read. An `sh` block holds commands, each of which must exit with 0 unless it ends
// in `# exits with N`. A `text` block after it is an excerpt of what they print, in which `…` stands for what is
// left out. A word such as PLAN_ID stands there for an ID, which later commands then get in its place.

export interface Command {
  readonly text: string;
  readonly status: number;
}

export interface Step {
  readonly line: number;
  readonly commands: readonly Command[];
  shown?: string;
}

const placeholder = /\b[A-Z]+_ID\b/g;

/** Throws on any block that would be neither run nor compared. */
export function stepsIn(markdown: string): Step[] {
  const steps: Step[] = [];
  const lineAt = (index: number) => markdown.slice(0, index).split('\n').length;
  const rest = markdown.replace(/^```(.*)\n([^]*?)^```$/gm, (whole, language, body, index) => {
    const last = steps.at(-1);
    if (language === 'sh') steps.push({ line: lineAt(index), commands: commandsIn(body) });
    else if (language === 'text' && last && last.shown === undefined && /[^\s…]/.test(body))
      last.shown = body;
    else throw new Error(`The block at line ${lineAt(index)} is neither commands nor their output.`);
    return whole.replace(/./g, '.');
  });
  const stray = /```|~~~|<pre|(?<=\n\n)( {4}|\t)/.exec(rest);
  if (stray) throw new Error(`The block at line ${lineAt(stray.index)} would not be run.`);
  return steps;
}

/** A command goes on after a backslash or a pipe, and to the end of its here-document. */
function commandsIn(body: string): Command[] {
  return [...body.matchAll(/^(?=.)(?:.*[\\|]\n)*(?:.*<<'(\w+)'.*\n[^]*?^\1$|.*)/gm)].map(([text]) => ({
    text,
    status: Number(/# exits with (\d+)$/m.exec(text)?.[1] ?? 0),
  }));
}

/** The IDs that the excerpt names, or null if it is not in the output. Lines may be wrapped and spaced anew. */
export function findExcerpt(shown: string, printed: string): Record<string, string> | null {
  const named = new Set<string>();
  const patternOf = (lines: string) =>
    lines
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/\s+/g, '\\s+')
      .replace(/…/g, '.*')
      .replace(placeholder, (name) =>
        named.has(name) ? `\\k<${name}>` : (named.add(name), `(?<${name}>[\\da-f-]+)`),
      );
  const parts = shown.split(/^ *…$/m).filter((lines) => lines.trim());
  const match = new RegExp(parts.map((lines) => `^ *${patternOf(lines)} *$`).join('[^]*?'), 'm').exec(
    printed,
  );
  return match && { ...match.groups };
}

export function withIds(text: string, ids: Readonly<Record<string, string>>): string {
  return text.replace(placeholder, (name) => {
    if (!ids[name]) throw new Error(`No output on the page has shown ${name} yet.`);
    return ids[name];
  });
}

const proseOf = (markdown: string) => markdown.replace(/^```[^]*?^```$/gm, '');

/** Bold type is kept for the words on a screen. */
export function labelsIn(markdown: string): string[] {
  return [...proseOf(markdown).matchAll(/\*\*(.+?)\*\*/g)].flatMap(([, path]) => path.split(' → '));
}

/** The commands and flags that sentences name. */
export function mentionsIn(markdown: string): string[] {
  return [...proseOf(markdown).matchAll(/`([^`]+)`/g)]
    .map(([, code]) => code)
    .filter((code) => /^(taintdeck |--)/.test(code));
}
