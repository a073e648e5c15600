import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const templates = fileURLToPath(new URL('../../../node_modules/.cache/taintdeck/templates', import.meta.url));

/** Fills `directory` with `fill` the first time, and with a copy of that result for as long as `inputs` are the same. */
export async function fillFromTemplate(
  directory: string,
  inputs: readonly string[],
  fill: () => Promise<unknown>,
): Promise<void> {
  const template = join(templates, createHash('sha256').update(inputs.join('\0')).digest('hex'));
  if (existsSync(template)) {
    cpSync(template, directory, { recursive: true });
    return;
  }
  await fill();
  mkdirSync(templates, { recursive: true });
  // Copied aside and renamed, because another worker may be making or reading the same template.
  const aside = mkdtempSync(`${template}-`);
  cpSync(directory, aside, { recursive: true, filter: (path) => !statSync(path).isSocket() });
  try {
    renameSync(aside, template);
  } catch (error) {
    rmSync(aside, { recursive: true });
    if (!existsSync(template)) throw error;
  }
}
