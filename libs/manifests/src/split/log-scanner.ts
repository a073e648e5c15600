import { errorAt, type Place } from '../reading/manifest-error';
import { countLines, type DocumentScanner, type Piece } from './piece';

/** Passes over one container's log, which may hold anything, manifests too. */
export class LogScanner implements DocumentScanner {
  line: number;
  private recent = '';

  /** `last` follows the log at once, so it starts a line only if the log ended one. */
  constructor(
    private readonly start: Place,
    private readonly last: string,
  ) {
    this.line = start.line;
  }

  *push(chunk: string): Generator<Piece, string | null> {
    yield* [];
    const text = this.recent + chunk;
    const at = text.indexOf(this.last);
    const passed = at < 0 ? Math.max(0, text.length - this.last.length) : at + this.last.length;
    this.line += countLines(text.slice(0, passed));
    this.recent = text.slice(passed);
    return at < 0 ? null : this.recent;
  }

  end(): never {
    throw errorAt(this.start, 'manifest_log_cut_off');
  }
}
