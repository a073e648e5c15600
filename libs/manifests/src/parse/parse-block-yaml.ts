import { plainScalar } from './plain-scalar';

class OtherSyntax extends Error {}

const entry = /^(?:([\w./][\w./:{}",=@+-]*)|"([^"\\]*)"|'([^']*)'):(?: +|$)/;
const plainStart = /^(?:[^\s!"#%&'*,:>?@[\]`{|}-]|-\S)/;
const plainBreak = /:(?: |$)| #/;
const singleQuoted = /^'[^']*(?:''[^']*)*'$/;
// eslint-disable-next-line no-control-regex -- control characters are what it looks for
const unusualCharacters = /[\0-\x09\x0b-\x1f\x7f-\xa0\u2028\u2029\ufeff]|[^\S \n]/;
const end = -1;

/**
 * Parses the block style that kubectl writes, many times faster than the `yaml` library, which decides
 * whether a large dump takes seconds or minutes. Returns undefined for anything else, faults included.
 */
export function parseBlockYaml(text: string, maxDepth: number): unknown {
  if (unusualCharacters.test(text)) return undefined;
  try {
    return new BlockParser(text.split('\n'), maxDepth).document();
  } catch (error) {
    if (error instanceof OtherSyntax || error instanceof SyntaxError || error instanceof RangeError) {
      return undefined;
    }
    throw error;
  }
}

function indentOf(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 0x20) indent++;
  return indent;
}

class BlockParser {
  private row = -1;
  /** The column and text of what is left of the current line. */
  private indent = 0;
  private rest = '';

  constructor(
    private readonly lines: readonly string[],
    private readonly maxDepth: number,
  ) {}

  document(): unknown {
    this.advance();
    const value = this.mapping(1);
    if (this.indent !== end) throw new OtherSyntax();
    return value;
  }

  private advance(): void {
    for (let line = this.lines[++this.row]; line !== undefined; line = this.lines[++this.row]) {
      this.indent = indentOf(line);
      this.rest = line.slice(this.indent);
      if (this.rest !== '' && !this.rest.startsWith('#')) return;
    }
    this.indent = end;
    this.rest = '';
  }

  private mapping(depth: number): Record<string, unknown> {
    const { indent } = this;
    if (indent === end || depth > this.maxDepth) throw new OtherSyntax();
    const result: Record<string, unknown> = {};
    while (this.indent === indent) {
      const match = entry.exec(this.rest);
      if (!match || match[0].length > 1000) throw new OtherSyntax();
      const key = match[1] === undefined ? (match[2] ?? match[3] ?? '') : String(plainScalar(match[1]));
      if (key in result) throw new OtherSyntax();
      const inline = this.rest.slice(match[0].length);
      result[key] = inline === '' ? this.nested(indent, depth + 1) : this.scalar(inline, indent);
    }
    return result;
  }

  private nested(parentIndent: number, depth: number): unknown {
    this.advance();
    if (this.indent >= parentIndent && this.rest.startsWith('- ')) return this.sequence(depth);
    return this.indent > parentIndent ? this.mapping(depth) : null;
  }

  private sequence(depth: number): unknown[] {
    const { indent } = this;
    const result: unknown[] = [];
    while (this.indent === indent && this.rest.startsWith('- ')) {
      this.rest = this.rest.slice(2);
      this.indent += 2;
      result.push(entry.test(this.rest) ? this.mapping(depth + 1) : this.scalar(this.rest, indent));
    }
    return result;
  }

  private scalar(first: string, parentIndent: number): unknown {
    const value =
      first === '|' || first === '|-'
        ? this.literal(parentIndent, first === '|')
        : this.oneLineValue(this.folded(first, parentIndent));
    this.advance();
    return value;
  }

  private oneLineValue(text: string): unknown {
    if (text === '{}') return {};
    if (text === '[]') return [];
    if (text.startsWith('"')) return JSON.parse(text);
    if (singleQuoted.test(text)) return text.slice(1, -1).replaceAll("''", "'");
    if (!plainStart.test(text) || plainBreak.test(text)) throw new OtherSyntax();
    return plainScalar(text);
  }

  /** Joins the lines of a scalar that was wrapped. */
  private folded(first: string, parentIndent: number): string {
    let text = first.trimEnd();
    for (let next = this.lines[this.row + 1]; next && indentOf(next) > parentIndent;) {
      const more = next.trim();
      if (more === '' || text === '') throw new OtherSyntax();
      text += ` ${more}`;
      next = this.lines[++this.row + 1];
    }
    return text;
  }

  private literal(parentIndent: number, keepLineFeed: boolean): string {
    const first = this.lines[this.row + 1] ?? '';
    const indent = indentOf(first);
    if (indent <= parentIndent || indent === first.length) throw new OtherSyntax();
    const content: string[] = [];
    for (let next: string | undefined = first; next !== undefined; next = this.lines[++this.row + 1]) {
      if (next !== '' && next.trim() === '') throw new OtherSyntax();
      if (next !== '' && indentOf(next) < indent) break;
      content.push(next.slice(indent));
    }
    while (content.at(-1) === '') content.pop();
    return content.join('\n') + (keepLineFeed ? '\n' : '');
  }
}
