import { actorLabel, renderReason } from '@taintdeck/contract';
import type { PendingDraft } from '@taintdeck/contract/pending-pods';
import { formatTaint } from '@taintdeck/scheduling';
import type { Line } from './terminal';
import { marked } from './verdict-sentences';
import { counted, heading } from './wording';

const groupsShown = 12;

/** Why some pods are Pending. It starts with a blank line and a heading. */
export function diagnosisLines(pending: PendingDraft, owner = ''): Line[] {
  const { pods, podCount, why, groups, schedulerMessage, closedBy, fixes, prospects, notJudged } = pending;
  const others = podCount > 1 ? ` and ${podCount - 1} more` : '';
  const leftOut = groups.length - groupsShown;
  return [
    ...heading(`Pending: ${pods[0] ?? ''}${others}${owner && ` (${owner})`}`),
    `  ${renderReason(why)}`,
    ...groups.slice(0, groupsShown).flatMap(groupLines),
    ...(leftOut > 0 ? [`  ${counted(leftOut, 'more node group')}; -o json lists them.`] : []),
    ...notJudged.map((part) => marked(['note', renderReason(part)])),
    ...prospects.map((prospect) => marked(['note', renderReason(prospect)])),
    ...(schedulerMessage === null ? [] : [`  The scheduler says: ${schedulerMessage}`]),
    ...closedBy.map(closingLine),
    ...fixes.flatMap(({ reason, nodeCount, yaml }, index) => [
      `  ${index === 0 ? 'Fix' : 'Or'} (opens ${counted(nodeCount, 'node')}): ${renderReason(reason)}`,
      ...(yaml?.trimEnd().split('\n') ?? []).map((line) => `    ${line}`),
    ]),
  ];
}

function groupLines({ group, fittingNodeCount, obstacles }: PendingDraft['groups'][number]): Line[] {
  const place = (count: number): string =>
    count < group.nodeCount ? `${group.name} (${count} of ${group.nodeCount} nodes)` : group.name;
  if (group.emptyPool && obstacles.length === 0) {
    const outlook = group.emptyPool.canGrow ? 'a new one could take the pod' : 'it cannot grow';
    return [marked(['note', `${group.name}: It has no node, and ${outlook}.`])];
  }
  return [
    ...(fittingNodeCount > 0
      ? [marked(['fits', `${place(fittingNodeCount)}: No filter rules it out.`])]
      : []),
    ...obstacles.map(({ reason, nodeCount }) =>
      marked(['blocked', `${place(nodeCount)}: ${renderReason(reason)}`]),
    ),
  ];
}

function closingLine({ change, taint, nodeCount }: PendingDraft['closedBy'][number]): Line {
  const nodes = `${change.subject.name}${nodeCount > 1 ? ` and ${counted(nodeCount - 1, 'more node')}` : ''}`;
  const deed = taint ? `${formatTaint(taint)} was put on ${nodes}` : `A cordon was put on ${nodes}`;
  const by =
    change.actor.name === null ? '' : ` by ${actorLabel({ ...change.actor, name: change.actor.name })}`;
  return `  History: ${deed}${by}, seen at ${change.at} (change ${change.id}).`;
}
