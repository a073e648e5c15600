import {
  getPlan,
  getPlanSummary,
  pausePlan,
  releaseNode,
  resumePlan,
  skipNode,
  type Plan,
} from '@taintdeck/contract';
import type { Command } from 'commander';
import { connect } from '../client/connect';
import { outputOption, printReply, type OutputOptions } from '../client/output';
import { nodeName } from '../input/options';
import { UsageError } from '../terminal/failure';
import { table } from '../terminal/table';
import { follow } from './follow';
import { statusLines } from './plan-lines';
import { reportEnd } from './report-end';
import { nodeCells, notesOn } from './run-lines';
import { spansClusters } from './step-words';

/** `skipNode` has the same shape. */
type NodeOperation = typeof releaseNode;

interface NodeOptions extends OutputOptions {
  readonly cluster?: string;
}

/** The subcommands of `plans` for one that is under way. */
export function registerSteering(plans: Command): void {
  const onPlan = (usage: string, description: string): Command =>
    plans.command(usage).description(description).addOption(outputOption());
  const onNodes = (name: string, description: string, operation: NodeOperation): Command =>
    onPlan(`${name} <id> <nodes...>`, description)
      .option('--cluster <name>', 'needed only where the plan has a node of that name in several')
      .action((id: string, nodes: string[], options: NodeOptions) =>
        steerNodes(operation, id, nodes, options),
      );

  onPlan('follow <id>', 'show the progress of a scheduled or running plan, until it ends or pauses').action(
    followPlan,
  );
  onPlan('pause <id>', 'make a rolling plan take no node and evict no pod').action(
    async (id: string, options: OutputOptions) => {
      const plan = await connect().call(pausePlan, { params: { id } });
      await printReply(options, plan, () => statusLines(plan));
    },
  );
  onPlan('resume <id>', 'let a paused plan check everything again, and go on')
    .option('--allow-nodes-down', 'go on although some node is not Ready')
    .action(async (id: string, { allowNodesDown, output }: OutputOptions & { allowNodesDown?: boolean }) => {
      const plan = await connect().call(resumePlan, { params: { id }, body: { allowNodesDown } });
      await printReply({ output }, plan, () => statusLines(plan));
    });
  onNodes(
    'release',
    'say that the work on nodes is done, so that a rolling plan gives them back',
    releaseNode,
  );
  onNodes('skip', 'leave nodes out of a rolling plan; one that it has taken is given back', skipNode);
}

async function followPlan(id: string, options: OutputOptions): Promise<void> {
  const api = connect();
  // A wrong address should fail at once, and not be waited for as a restart is.
  await api.call(getPlanSummary, { params: { id } });
  await reportEnd(await follow(api, id, { awaitsStart: true }), options);
}

async function steerNodes(
  operation: NodeOperation,
  id: string,
  words: readonly string[],
  options: NodeOptions,
): Promise<void> {
  const [api, params] = [connect(), { id }];
  let plan = await api.call(getPlan, { params });
  const targets = words.map(nodeName).map((node) => ({ node, cluster: clusterOf(node, plan, options) }));
  for (const body of targets) plan = await api.call(operation, { params, body });
  const rows = plan.steps
    .filter((step) =>
      targets.some(({ cluster, node }) => step.cluster === cluster && step.subject.name === node),
    )
    .map((step) => [...nodeCells(step, plan, spansClusters(plan.steps)), notesOn(step)[0] ?? '']);
  await printReply(options, plan, () => [...table(rows), ...statusLines(plan)]);
}

function clusterOf(node: string, { steps }: Plan, { cluster: named }: NodeOptions): string {
  const clusters = steps
    .filter(({ cluster, subject }) => subject.name === node && (named ?? cluster) === cluster)
    .map(({ cluster }) => cluster);
  const [cluster] = clusters;
  if (cluster === undefined)
    throw new Error(`This plan has no node named ${node}${named === undefined ? '' : ` in ${named}`}.`);
  if (clusters.length > 1)
    throw new UsageError(
      `This plan has a node named ${node} in ${clusters.join(' and in ')}. Add --cluster.`,
    );
  return cluster;
}
