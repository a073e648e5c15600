import { strayIn } from '@taintdeck/kube/stray-characters';
import { errorAt, type ManifestError, type Place } from '../reading/manifest-error';

/** What comes with pasted text trips a parser on that line or the next, with a message that does not name it. */
export function strayError(place: Place, written: string): ManifestError | undefined {
  const stray = strayIn(written);
  if (stray === 'fence') return errorAt(place, 'manifest_markdown_fence');
  return stray === 'space' ? errorAt(place, 'manifest_odd_space') : undefined;
}
