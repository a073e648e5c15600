import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { operation } from '../operation';
import { clusterFilter, named, type Shape } from '../shape';

const headFields = {
  cluster: z.string(),
  clusterId: z.string(),
  sequence: z.number().min(1).max(Number.MAX_SAFE_INTEGER).multipleOf(1),
  hash: z.string().regex(/^[0-9a-f]{64}$/),
};

const chainHead = named('ChainHead', z.object(headFields));
export type ChainHead = Shape<typeof chainHead>;

export const exportChainHeads = operation({
  name: 'chainHeads',
  method: 'GET',
  path: '/history/heads',
  summary: "Get the last record of each cluster's hash chain, to keep elsewhere",
  access: 'audit',
  params: z.object(clusterFilter),
  output: named('ChainHeads', z.object({ exportedAt: z.string(), heads: z.array(chainHead) })),
});

const chainVerdict = named(
  'ChainVerdict',
  z.object({
    cluster: z.string(),
    clusterId: z.string(),
    records: z.number().describe('How many were found sound, before any fault.'),
    prunedThrough: z.number().describe('The last sequence that retention removed, or 0.'),
    keptSince: z.string().nullable(),
    headsMatched: z.int(),
    headsPruned: z.int().describe('Given heads that retention has passed, and that prove nothing now.'),
    faultAt: z.number().nullable().describe('The sequence of the first record that is altered or missing.'),
    fault: reason.nullable(),
  }),
);
export type ChainVerdict = Shape<typeof chainVerdict>;

export const verifyHistory = operation({
  name: 'verifyHistory',
  method: 'POST',
  path: '/history/verify',
  summary: 'Check every hash chain, and name the first record that is altered or missing',
  access: 'audit',
  params: z.object(clusterFilter),
  body: named(
    'VerifyHistoryInput',
    z.strictObject({
      exportedAt: z.string().optional().describe('Ignored, so that an export can be sent as it is.'),
      heads: z
        .array(named('ChainHeadInput', z.strictObject(headFields)))
        .default([])
        .describe('Heads exported earlier, which the chains must still hold.'),
    }),
  ),
  output: named('HistoryVerdict', z.object({ intact: z.boolean(), chains: z.array(chainVerdict) })),
});
