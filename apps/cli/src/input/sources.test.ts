import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { temporaryDirectory } from '@taintdeck/lab';
import { filesOf } from './sources';

async function chosenFrom(paths, recursive = false) {
  const directory = temporaryDirectory();
  for (const path of paths) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), '');
  }
  const { files, notes } = await filesOf(directory, recursive);
  return [files.map((file) => relative(directory, file)), notes.map(({ code }) => code)];
}

it('says when the subdirectories of a directory were left out', async () => {
  const paths = ['apps/web.yaml', 'nodes.yaml'];
  expect(await chosenFrom(paths)).toEqual([['nodes.yaml'], ['manifest_subdirectories']]);
  expect(await chosenFrom(paths, true)).toEqual([paths, []]);
});

it.each(['json', 'yaml'])('reads the namespaces of a cluster-info dump in %s unasked', async (format) => {
  const lists = ['ml/pods', 'ml/replication-controllers', 'nodes'].map((name) => `${name}.${format}`);
  expect(await chosenFrom([...lists, 'ml/web-1/logs.txt'])).toEqual([lists, []]);
});
