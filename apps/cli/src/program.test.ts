import type { Command } from 'commander';
import { program } from './program';

const below = (parent: Command, path: string[] = []): [string, Command][] =>
  parent.commands.flatMap((command) => {
    const names = [...path, command.name()];
    return [[names.join(' '), command], ...below(command, names)];
  });

it.each(below(program))('%s --help describes it and gives an example', (path, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(command.description()).not.toBe('');
  expect(help).toContain('--help');
  expect(help).toMatch(new RegExp(`\\nExamples?:\\n[^]*taintdeck ${path.split(' ')[0]}\\b`));
});
