import { Injectable } from '@nestjs/common';
import { previewPoolRule, type DraftOf } from '@taintdeck/contract';
import { Fleet, orMissing, type UnreadCluster } from '@taintdeck/fleet';
import { readApprovalRules } from '@taintdeck/plans';
import { Handles, inSlices, type Call } from '@taintdeck/platform';
import {
  checkPoolRule,
  coversCluster,
  distinctNames,
  forbiddenTolerations,
  isDaemonSet,
  matchesLabelSelector,
  nodeBreachesOf,
  parseLabelSelector,
} from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { approvalsAwaited } from './enforcement-views';
import { unreadWorkloads } from './unread-workloads';

type Preview = DraftOf<typeof previewPoolRule>;

const mostWorkloads = 200;

/** What a rule would find, before it is saved. */
@Injectable()
export class RulePreviews {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
  ) {}

  @Handles(previewPoolRule)
  async preview({ actor, body: rule }: Call<typeof previewPoolRule>): Promise<Preview> {
    checkPoolRule(rule);
    const clusters = (await this.fleet.clusters(actor)).filter((cluster) => coversCluster(rule, cluster));
    const selector = parseLabelSelector(rule.selector ?? '');
    const missing: UnreadCluster[] = [];
    const forbidden: Preview['forbidden'][number][] = [];
    let [nodeCount, breachCount] = [0, 0];
    for (const cluster of clusters) {
      const nodes = await orMissing(cluster, this.fleet.nodes(cluster), missing);
      nodeCount += nodes?.filter(({ labels }) => matchesLabelSelector(selector, labels)).length ?? 0;
      breachCount += nodeBreachesOf(rule, nodes ?? []).length;
      const state =
        nodes && rule.toleratedBy && (await orMissing(cluster, this.fleet.state(cluster), missing));
      if (!state) continue;
      missing.push(...unreadWorkloads(cluster.name, state.unreadable));
      for (const { subject, causes } of (await inSlices(forbiddenTolerations(state, [rule]))).result) {
        const workload = state.workload(subject);
        forbidden.push({
          cluster: cluster.name,
          subject,
          tolerations: causes,
          daemonSet: !!workload && isDaemonSet(workload),
        });
      }
    }
    const approvalRules = rule.enforce ? await readApprovalRules(this.database.prisma) : [];
    const daemonSets = forbidden.filter(({ daemonSet }) => daemonSet);
    return {
      nodeCount,
      breachCount,
      forbiddenCount: forbidden.length,
      forbidden: forbidden.sort((a, b) => Number(a.daemonSet) - Number(b.daemonSet)).slice(0, mostWorkloads),
      daemonSetNamespaces: distinctNames(daemonSets.flatMap(({ subject }) => subject.namespace ?? [])),
      approvalReasons: approvalsAwaited(approvalRules, rule, { approval: null }, clusters).approvalReasons,
      partial: clusters.some(({ scope }) => !scope.everything),
      missing,
    };
  }
}
