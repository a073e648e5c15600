import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@taintdeck/lab';
import { followPage } from './reader.test-kit';

async function follow(commands: string, shown?: string) {
  const directory = temporaryDirectory();
  const page = join(directory, 'page.md');
  writeFileSync(page, `\`\`\`sh\n${commands}\n\`\`\`\n${shown ? `\n\`\`\`text\n${shown}\n\`\`\`\n` : ''}`);
  await followPage(page, { directory, env: { PATH: process.env.PATH }, addresses: ['actual', 'shown'] });
  return directory;
}

it('keeps one shell for a page, and answers its questions', async () => {
  const ask = `printf 'Type "evict 3" to apply it: '; read -r answer`;
  const directory = await follow(`${ask}\nfalse # exits with 1\necho "$answer" > typed`);
  expect(readFileSync(join(directory, 'typed'), 'utf8')).toBe('evict 3\n');
});

it.each([
  ['a command fails before one that works', 'false\ntrue', undefined, 'exited with 1'],
  ['the start of a pipe fails', 'false | cat', undefined, 'exited with 1'],
  ['a command that should fail works', 'true # exits with 1', undefined, 'exited with 0'],
  ['the output is another', 'echo one', 'two', 'but this was printed'],
])('fails a page where %s', async (_, commands, shown, message) => {
  await expect(follow(commands, shown)).rejects.toThrow(message);
});
