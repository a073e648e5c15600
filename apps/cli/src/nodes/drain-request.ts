import type { Draft, planInput } from '@taintdeck/contract';
import { parseLabelSelector } from '@taintdeck/scheduling';
import { nodeName } from '../input/options';
import { consentOf, type ConsentOptions } from '../plans/consent';
import { reasonOf, timesOf, type EditOptions } from '../plans/edit-options';
import { rollingOf, type RollingOptions } from '../plans/rolling-options';
import { UsageError } from '../terminal/failure';
import { longestTimeoutSeconds } from './kubectl-flags';

export interface DrainOptions extends EditOptions, ConsentOptions, RollingOptions {
  readonly cluster?: string[];
  readonly context?: string;
  readonly selector?: string;
  readonly ignoreDaemonsets?: boolean;
  readonly timeout?: number;
  readonly maxEvictions?: number;
}

/** The plan that `drain`, `cordon` or `uncordon` asks for. */
export function requestOf(
  verb: string,
  words: readonly string[],
  options: DrainOptions,
): Draft<typeof planInput> {
  const nodes = [...new Set(words.map(nodeName))];
  // kubectl also takes `-l=pool=gpu`.
  const selector = options.selector?.replace(/^=/, '').trim() ?? '';
  if (nodes.length > 0 && selector) throw new UsageError('Give node names or -l, and not both.');
  if (nodes.length === 0 && !selector) throw new UsageError('Name a node, or give -l with a selector.');
  if (selector) parseLabelSelector(selector);
  const edit = { clusters: clustersOf(options), ...(selector ? { selector } : { nodes }) };
  const request = {
    reason: reasonOf(options, [verb, ...(selector ? ['-l', selector] : nodes)]),
    taints: [{ ...edit, cordon: verb !== 'uncordon' }],
    ...timesOf(options),
  };
  if (verb !== 'drain') return request;
  if (options.ignoreDaemonsets === false)
    throw new UsageError(
      '--ignore-daemonsets=false cannot be honoured: daemon pods always stay, and stop no drain.',
    );
  return {
    ...request,
    strategy: 'evacuate',
    consent: consentOf(options),
    rolling: rollingOf(options),
    drainTimeoutSeconds: options.timeout === 0 ? longestTimeoutSeconds : options.timeout,
    maxEvictions: options.maxEvictions,
  };
}

function clustersOf({ cluster: clusters, context }: DrainOptions): string[] {
  if (clusters) return clusters;
  if (context) return [context];
  throw new UsageError('Name the cluster with --cluster or --context. `taintdeck clusters` lists them.');
}
