import { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { renderReason } from '@taintdeck/contract';
import { readManifests } from '@taintdeck/manifests';
import { findingsOf, stateOf, subjectKey } from '@taintdeck/scheduling';

const folder = new URL('../../../../../../shared/public/', import.meta.url);
const present = existsSync(new URL('manifests/', folder));
if (!present) process.stderr.write('Skipping findings on public manifests: ../shared/public is absent.\n');

/** With `running`, every workload has a pod on every node where the real control plane placed one. */
async function findings(running) {
  const { nodes, runsOn } = JSON.parse(readFileSync(new URL('public-manifests.json', folder), 'utf8'));
  // Karpenter's own pods spread over zones, so a healthy cluster has them.
  for (const { metadata } of nodes) metadata.labels['topology.kubernetes.io/zone'] = 'a';
  const list = Buffer.from(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: nodes }));
  const { records } = await readManifests([
    { name: 'nodes', bytes: Readable.from([list]) },
    ...readdirSync(new URL('manifests/', folder))
      .filter((name) => name.endsWith('.yaml'))
      .map((name) => ({ name, bytes: createReadStream(new URL(`manifests/${name}`, folder)) })),
  ]);
  const pods = records.flatMap((owner) =>
    (runsOn[subjectKey(owner)] ?? []).map((nodeName) => ({
      kind: 'Pod',
      uid: `${owner.uid}-${nodeName}`,
      name: `${owner.name}-${nodeName}`,
      namespace: owner.namespace,
      owner: { kind: owner.kind, name: owner.name, uid: owner.uid },
      spec: owner.template,
      admitted: false,
      phase: 'Running',
      nodeName,
    })),
  );
  const state = stateOf(running ? [...records, ...pods] : records);
  expect(state.workloads).toHaveLength(Object.keys(runsOn).length);
  return findingsOf(state, { now: new Date() });
}

const loud = (all) =>
  all.filter(({ severity }) => severity !== 'info').map(({ rule, subject }) => `${rule} ${subject.name}`);

(present ? describe : describe.skip)('a healthy cluster running well-known add-ons', () => {
  const wildcards = ['tolerates-everything calico-typha', 'tolerates-everything tigera-operator'];

  it('raises no error, and warns only of two Deployments that defeat every cordon', async () => {
    expect(loud(await findings(false))).toEqual(wildcards);
  });

  it('adds only that those two intrude, once pods run wherever they may', async () => {
    expect(loud(await findings(true))).toEqual([
      ...wildcards,
      'intruder calico-typha',
      'intruder tigera-operator',
    ]);
  });

  it('has whole sentences for every finding, in both languages', async () => {
    const reasons = (await findings(true)).flatMap(({ reason, consequence, remedy }) => [
      reason,
      consequence,
      remedy,
    ]);
    for (const reason of reasons) {
      expect(renderReason(reason, 'en')).toMatch(/\.$/);
      expect(renderReason(reason, 'zh')).toMatch(/。$/);
    }
  });
});
