import type { YAMLError } from 'yaml';
import { errorAt, type ManifestError } from '../reading/manifest-error';
import { countLines } from '../split/piece';

/**
 * A syntax error in a file of Taintdeck's own. What comes with text that was pasted from a page
 * trips the parser on that line or the next, with a message that does not name it.
 */
export function yamlFault(file: string, text: string, { pos: [offset], message }: YAMLError): ManifestError {
  const line = countLines(text.slice(0, offset)) + 1;
  const lines = text.split('\n');
  for (const near of [line - 1, line]) {
    const written = lines[near - 1] ?? '';
    if (written.startsWith('```')) return errorAt({ file, line: near }, 'manifest_markdown_fence');
    if (/^\s*\/\//.test(written))
      return errorAt({ file, line: near }, 'manifest_json_syntax', { found: '"/"' });
    if (/[^\S \t\r]/.test(written)) return errorAt({ file, line: near }, 'manifest_odd_space');
  }
  return errorAt({ file, line }, 'rules_file_syntax', { problem: `${message}.` });
}
