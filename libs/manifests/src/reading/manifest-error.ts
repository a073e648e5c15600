import type { Reason } from '@taintdeck/scheduling';
import { mebibyte } from './limits';

/** Input that cannot be read, or that Kubernetes would refuse. The reason names the file, line and cause. */
export class ManifestError extends Error {
  constructor(
    readonly reason: Reason,
    readonly tooLarge = false,
  ) {
    super(`${reason.code} ${JSON.stringify(reason.params)}`);
    this.name = 'ManifestError';
  }
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

export const reasonAt = ({ file, line }: Place, code: string, params: Reason['params'] = {}): Reason => ({
  code,
  params: { ...params, file, line },
});

export const errorAt = (place: Place, code: string, params?: Reason['params']): ManifestError =>
  new ManifestError(reasonAt(place, code, params));

export const tooLargeAt = (place: Place, code: string, bytes: number): ManifestError =>
  new ManifestError(reasonAt(place, code, { mebibytes: bytes / mebibyte }), true);

/** Users' text, cut to fit in a message. */
export const excerpt = (text: string): string => (text.length > 80 ? `${text.slice(0, 79)}…` : text);
