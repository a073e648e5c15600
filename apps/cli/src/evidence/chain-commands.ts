import { exportChainHeads, verifyHistory, type ChainVerdict } from '@taintdeck/contract';
import type { Command } from 'commander';
import { connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { clusterFilter } from '../input/cluster-option';
import { repeated } from '../input/options';
import { headerRow, table, type Row } from '../terminal/table';
import { counted } from '../terminal/wording';
import { readHeads } from './read-heads';

interface ChainOptions extends OutputOptions {
  readonly cluster?: string[];
  readonly heads?: string[];
}

const help = `
Examples:
  taintdeck history heads -o json >> heads.jsonl
  taintdeck history verify --heads heads.jsonl
${connectionHelp}`;

export function registerChains(history: Command): void {
  history
    .command('verify')
    .description(
      'check the hash chains, and name the first record altered or missing; needs the auditor role',
    )
    .addOption(clusterFilter())
    .option('--heads <file>', 'heads exported earlier, which the chains must still hold; repeats', repeated)
    .addOption(outputOption())
    .addHelpText('after', help)
    .action(verify);
  history
    .command('heads')
    .description("print the end of each cluster's hash chain, to keep elsewhere; needs the auditor role")
    .addOption(clusterFilter())
    .addOption(outputOption())
    .addHelpText('after', help)
    .action(printHeads);
}

async function printHeads(options: ChainOptions): Promise<void> {
  const reply = await connect().call(exportChainHeads, { params: { clusters: options.cluster } });
  await printReply(options, reply, () =>
    table([
      headerRow('CLUSTER', 'SEQUENCE', 'HASH'),
      ...reply.heads.map(({ cluster, sequence, hash }) => [cluster, String(sequence), hash]),
    ]),
  );
}

async function verify(options: ChainOptions): Promise<void> {
  const heads = await readHeads(options.heads ?? []);
  const reply = await connect().call(verifyHistory, {
    params: { clusters: options.cluster },
    body: { heads },
  });
  await printReply(options, reply, () =>
    table([headerRow('CLUSTER', 'CHAIN', 'SOUND RECORDS', 'DETAIL'), ...reply.chains.map(rowOf)]),
  );
  if (reply.chains.length === 0)
    await printNotes(['There is no history that you may verify. The made-up sample clusters are left out.']);
  const broken = reply.chains.filter(({ fault }) => fault !== null).length;
  if (broken > 0) throw new Error(`${counted(broken, 'chain')} did not verify.`);
}

function rowOf({
  cluster,
  records,
  fault,
  headsMatched,
  headsPruned,
  prunedThrough,
  keptSince,
}: ChainVerdict): Row {
  const notes = [
    fault?.message,
    headsMatched > 0 && `Holds ${counted(headsMatched, 'exported head')}.`,
    prunedThrough > 0 && `Retention removed records 1 to ${prunedThrough}, from before ${keptSince ?? ''}.`,
    headsPruned > 0 && `${counted(headsPruned, 'exported head')} among them could not be checked.`,
  ];
  return [
    cluster,
    fault ? { text: 'BROKEN', tone: 'red' } : { text: 'intact', tone: 'green' },
    String(records),
    notes.filter(Boolean).join(' '),
  ];
}
