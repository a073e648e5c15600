import type { YAMLError } from 'yaml';
import { errorAt, type ManifestError } from '../reading/manifest-error';
import { countLines } from '../split/piece';
import { strayError } from './stray-error';

/** A syntax error in a file of Taintdeck's own. */
export function yamlFault(file: string, text: string, { pos: [offset], message }: YAMLError): ManifestError {
  const line = countLines(text.slice(0, offset)) + 1;
  const lines = text.split('\n');
  for (const near of [line - 1, line]) {
    const written = lines[near - 1] ?? '';
    if (/^\s*\/\//.test(written))
      return errorAt({ file, line: near }, 'manifest_json_syntax', { found: '"/"' });
    const stray = strayError({ file, line: near }, written);
    if (stray) return stray;
  }
  return errorAt({ file, line }, 'rules_file_syntax', { problem: `${message}.` });
}
