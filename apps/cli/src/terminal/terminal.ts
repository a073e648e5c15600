import picocolors from 'picocolors';
import { printable } from './printable';

export type Tone = 'red' | 'yellow' | 'green' | 'magenta' | 'cyan' | 'dim' | 'bold';

export interface Span {
  readonly text: string;
  readonly tone?: Tone;
}

/** Printers return lines of plain text and tones. Only `Terminal` writes escape codes. */
export type Line = string | readonly (string | Span)[];

const batchCharacters = 64 * 1024;
const defaultWidth = 200;
const ignore = (): void => undefined;

export class Terminal {
  readonly width: number;
  private readonly colours: ReturnType<typeof picocolors.createColors>;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.width = (stream.isTTY && stream.columns) || Number(process.env.COLUMNS) || defaultWidth;
    this.colours = picocolors.createColors(stream.isTTY ? stream.hasColors() : false);
    // `write` gets the same error through its callback. Following a plan makes many terminals of one stream.
    stream.off('error', ignore).on('error', ignore);
  }

  print(lines: Iterable<Line>): Promise<void> {
    return this.write(this.painted(lines));
  }

  /** Resolves once the text is flushed, or once its reader, such as `head`, has left. */
  async write(texts: Iterable<string>): Promise<void> {
    let batch = '';
    for (const text of texts) {
      batch += text;
      if (batch.length < batchCharacters) continue;
      if (!(await this.flush(batch))) return;
      batch = '';
    }
    if (batch !== '') await this.flush(batch);
  }

  private *painted(lines: Iterable<Line>): Generator<string> {
    for (const line of lines) {
      const spans = [line].flat().map((span): Span => (typeof span === 'string' ? { text: span } : span));
      yield spans
        .map(({ text, tone }) => (tone ? this.colours[tone](printable(text)) : printable(text)))
        .join('');
      yield '\n';
    }
  }

  private flush(text: string): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.stream.write(text, (error?: NodeJS.ErrnoException | null) => {
        if (!error) resolve(true);
        else if (error.code === 'EPIPE' || error.code === 'ERR_STREAM_DESTROYED') resolve(false);
        else reject(error);
      });
    });
  }
}
