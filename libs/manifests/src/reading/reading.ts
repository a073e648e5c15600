import type { Reason } from '@taintdeck/scheduling';
import { mebibyte, type ManifestLimits } from './limits';
import { ManifestError, reasonAt, type Place } from './manifest-error';

const notesPerCode = 10;

/** What one call of `readManifests` has used of its limits, and what it has to remark. */
export class Reading {
  private bytes = 0;
  private readonly kept: Reason[] = [];
  private readonly counts = new Map<string, number>();
  private leftOut = 0;

  constructor(readonly limits: ManifestLimits) {}

  spend(file: string, bytes: number): void {
    if ((this.bytes += bytes) <= this.limits.totalBytes) return;
    const params = { file, mebibytes: this.limits.totalBytes / mebibyte };
    throw new ManifestError({ code: 'manifest_input_too_large', params }, true);
  }

  /** Finding a line is slow, so `place` is called only for the notes that are kept. */
  note(code: string, place: () => Place, params?: Reason['params']): void {
    const count = (this.counts.get(code) ?? 0) + 1;
    this.counts.set(code, count);
    if (count <= notesPerCode) this.kept.push(reasonAt(place(), code, params));
    else this.leftOut++;
  }

  noteOnFile(code: string, file: string): void {
    this.kept.push({ code, params: { file } });
  }

  notes(): Reason[] {
    const more = { code: 'manifest_more_notes', params: { count: this.leftOut } };
    return this.leftOut > 0 ? [...this.kept, more] : this.kept;
  }
}
