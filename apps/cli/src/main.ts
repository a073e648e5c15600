#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { registerCheck } from './check/check-command';
import { registerClusters } from './clusters/clusters-command';
import { registerAdmin } from './admin/admin-command';
import { registerBackup } from './evidence/backup-command';
import { exitStatusOf } from './exit-status';
import { registerExplain } from './explain/explain-command';
import { registerHistory } from './history/history-command';
import { registerFindings } from './findings/findings-command';
import { registerNodes } from './nodes/nodes-command';
import { registerPlans } from './plans/plans-command';
import { registerTaint } from './plans/taint-command';
import { registerRules } from './rules/rules-command';
import { registerServe } from './serve/serve-command';

const program = new Command('taintdeck')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help for usage and examples.')
  .exitOverride();

registerServe(program);
registerCheck(program);
registerClusters(program);
registerNodes(program);
registerTaint(program);
registerPlans(program);
registerExplain(program);
registerFindings(program);
registerRules(program);
registerHistory(program);
registerAdmin(program);
registerBackup(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message.
  if (!(error instanceof CommanderError)) console.error(`taintdeck: ${(error as Error).message}`);
  process.exitCode = exitStatusOf(error);
}
