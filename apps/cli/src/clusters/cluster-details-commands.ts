import { getCluster, getClusterAdmission, updateCluster, type Cluster } from '@taintdeck/contract';
import { admissionPlugins } from '@taintdeck/scheduling';
import type { Command } from 'commander';
import { connect } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { repeated, versionOption, type VersionOptions } from '../input/options';
import { UsageError } from '../terminal/failure';
import { Terminal } from '../terminal/terminal';
import { detailLines } from './cluster-lines';

const choices = new Map([
  ['on', true],
  ['off', false],
  ['inferred', null],
]);

export function registerClusterDetails(clusters: Command): void {
  clusters
    .command('show <name>')
    .description('show what is inferred and what is unknown of a cluster')
    .addOption(outputOption())
    .action(async (name: string, options: OutputOptions) =>
      show(await connect().call(getCluster, { params: { name } }), options),
    );
  clusters
    .command('rights <name>')
    .description('print the rights that Taintdeck lacks for reading a cluster, for kubectl apply')
    .action(rights);
  clusters
    .command('set <name>')
    .description('say whether an admission plugin is on in a cluster')
    .requiredOption(
      '--admission <plugin=on|off|inferred>',
      `${admissionPlugins.join(', ')}; repeats`,
      repeated,
    )
    .addOption(versionOption('clusters show'))
    .addOption(outputOption())
    .action(async (name: string, options: OutputOptions & VersionOptions & { admission: string[] }) => {
      const params = { name, resourceVersion: options.resourceVersion };
      const body = { admission: Object.fromEntries(options.admission.map(pluginChoice)) };
      await show(await connect().call(updateCluster, { params, body }), options);
    });
}

async function show(cluster: Cluster, options: OutputOptions): Promise<void> {
  const params = { name: cluster.name };
  const admission =
    cluster.recordedSince === null ? null : await connect().call(getClusterAdmission, { params });
  await printReply(options, { ...cluster, admission }, () => detailLines(cluster, admission));
}

async function rights(name: string): Promise<void> {
  const { rightsToAdd } = await connect().call(getCluster, { params: { name } });
  if (rightsToAdd === null) await printNotes([`No right is known to be missing for reading ${name}.`]);
  else await new Terminal(process.stdout).print(rightsToAdd.trimEnd().split('\n'));
}

function pluginChoice(text: string): [string, boolean | null] {
  const [, plugin, word = ''] = /^(.*)=(.*)$/.exec(text) ?? [];
  const choice = choices.get(word);
  if (choice === undefined)
    throw new UsageError(`--admission ${text}: write PLUGIN=on, PLUGIN=off or PLUGIN=inferred.`);
  const known = admissionPlugins.find((each) => each === plugin);
  if (!known) throw new UsageError(`--admission ${text}: the plugins are ${admissionPlugins.join(', ')}.`);
  return [known, choice];
}
