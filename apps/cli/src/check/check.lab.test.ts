import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { runTaintdeck, temporaryDirectory } from '@taintdeck/lab';
import { sampleFleet } from '@taintdeck/manifests';

const check = (objects, ...flags) =>
  runTaintdeck(['check', '-f', '-', ...flags], { input: JSON.stringify(objects) });

async function checkJson(objects, ...flags) {
  const { status, stdout, stderr } = await check(objects, '-o', 'json', ...flags);
  const report = JSON.parse(stdout);
  const notes = report.notes.map(({ message }) => `note: ${message}\n`).join('');
  expect({ status, stderr }).toEqual({ status: 0, stderr: notes });
  return report;
}

const runsOn = ({ workloads }) =>
  Object.fromEntries(
    workloads.map(({ kind, namespace, name, schedulableOn }) => [
      `${kind}/${namespace}/${name}`,
      schedulableOn,
    ]),
  );
const sorted = (recorded) =>
  Object.fromEntries(Object.entries(recorded).map(([key, nodes]) => [key, nodes.toSorted()]));

const node = (name, taints = [], labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels },
  spec: { taints },
});
const deployment = (name, spec = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template: { spec } },
});
const team = { key: 'team', value: 'ml', effect: 'NoSchedule' };
const [prodEu, , staging] = sampleFleet(new Date()).map(({ objects }) => objects);

describe('against recordings of a real control plane', () => {
  it('places random workloads as it did', async () => {
    const recording = JSON.parse(
      readFileSync('libs/server/features/src/placement/conformance/fixtures/placement.json', 'utf8'),
    );
    expect(runsOn(await checkJson([...recording.nodes, ...recording.workloads]))).toEqual(
      sorted(recording.runsOn),
    );
  });

  const published = '../shared/public';
  const present = existsSync(published);
  (present ? it : it.skip)(
    `places other projects' manifests as it did${present ? '' : ` (needs ${published})`}`,
    async () => {
      const recording = JSON.parse(readFileSync(`${published}/public-manifests.json`, 'utf8'));
      expect(runsOn(await checkJson(recording.nodes, '-f', `${published}/manifests`))).toEqual(
        sorted(recording.runsOn),
      );
    },
  );
});

describe('the table', () => {
  it('shows each state as a shape and a word, with the reasons and no colour in a pipe', async () => {
    const { stdout } = await runTaintdeck(['check', '-f', '-'], {
      input: JSON.stringify(prodEu),
      env: { COLUMNS: '200' },
    });
    expect(stdout).toMatch(
      /^shop\/web +Deployment +✕ blocked +✕ blocked +● fits \(16\) .* ◐ discouraged \(1\) +✕ blocked$/m,
    );
    expect(stdout).toMatch(/^data\/report-builder +Deployment +◷ evicted 5m \(2\) +– not selected/m);
    expect(stdout).toContain('✕ gpu: No toleration matches dedicated=ml:NoSchedule.');
    expect(stdout).not.toContain('\x1b');
  });

  it('shows an empty pool, where a workload cannot go now, and why a pod is Pending', async () => {
    const { stdout } = await check(prodEu);
    expect(stdout).toMatch(/^burst +none; its NodePool can grow +dedicated=burst:NoSchedule$/m);
    expect(stdout).toMatch(/^data\/indexer +Deployment +⊘ not now: resources \(3\)/m);
    expect(stdout).toMatch(/^ +⊘ batch: .*80Gi of memory/m);
    expect(stdout).toMatch(
      /^Pending: indexer-\S+ \(Deployment data\/indexer\)\n(?: .*\n)* +The scheduler says: .*4 Insufficient memory/m,
    );
  });

  it('does not take files without pods for an idle cluster', async () => {
    const objects = [node('a'), deployment('web')];
    const [{ stdout }, report] = await Promise.all([check(objects), checkJson(objects)]);
    expect(stdout).toMatch(/^Read 1 node, 1 workload\.\n.* is unknown\./);
    expect(report.unread).toContain('Pod');
    expect(report.workloads[0].notJudged).toMatchObject([{ params: { kind: 'Pod' } }]);
  });

  it('says when a selector admits only part of a group', async () => {
    const { stdout } = await check([
      node('a', [], { disk: 'ssd' }),
      node('b'),
      deployment('db', { nodeSelector: { disk: 'ssd' } }),
    ]);
    expect(stdout).toMatch(/^default\/db +Deployment +● fits 1\/2$/m);
    expect(stdout).toContain('– nodes 1/2: The nodeSelector needs the label disk=ssd.');
  });

  it('lets no control character from a file reach the terminal', async () => {
    const name = 'a\x1b]0;title\x07\x9b\u202e';
    const outputs = await Promise.all([
      check([node(name), node(name), deployment(name)]),
      check([node(name)], '-o', 'json'),
      check([node('a', [{ key: name, effect: 'NoSchedule' }])]),
    ]);
    expect(outputs.map(({ status }) => status)).toEqual([0, 0, 2]);
    for (const { stdout, stderr } of outputs)
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });
});

describe('findings', () => {
  const stuck = [node('a', [team]), deployment('web')];

  it('come with a code, parameters and a message', async () => {
    expect((await checkJson(stuck)).findings).toMatchObject([
      {
        rule: 'unschedulable',
        severity: 'error',
        cluster: 'local',
        subject: { kind: 'Deployment', namespace: 'default', name: 'web' },
        code: expect.any(String),
        params: {},
        message: expect.stringContaining('team=ml'),
      },
    ]);
  });

  it('fail the command only at the severity asked for', async () => {
    const runs = [
      check(stuck, '--fail-on', 'error'),
      check(stuck, '--fail-on', 'warning'),
      check(staging, '--fail-on', 'error'),
      check(staging, '--fail-on', 'warning'),
    ];
    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([1, 1, 0, 1]);
  });

  it('fail the command for a mistyped selector', async () => {
    const objects = [node('a', [], { pool: 'gpu' }), deployment('web', { nodeSelector: { pool: 'gup' } })];
    expect((await check(objects, '--fail-on', 'error')).status).toBe(1);
  });

  it('follow --admission', async () => {
    const gpuNode = {
      ...node('a', [{ key: 'nvidia.com/gpu', effect: 'NoSchedule' }]),
      status: { allocatable: { 'nvidia.com/gpu': 1, pods: 9 } },
    };
    const objects = [
      gpuNode,
      deployment('web', { containers: [{ resources: { limits: { 'nvidia.com/gpu': 1 } } }] }),
    ];
    const [inferred, told] = await Promise.all([
      checkJson(objects),
      checkJson(objects, '--admission', 'ExtendedResourceToleration'),
    ]);
    expect([inferred.workloads[0].fitsNow, told.workloads[0].fitsNow]).toEqual([[], ['a']]);
    expect(JSON.stringify(inferred.findings[0])).toContain('ExtendedResourceToleration');
  });

  it('follow --comparison-operators', async () => {
    const objects = [
      node('a', [{ ...team, value: '950' }]),
      deployment('web', { tolerations: [{ key: 'team', operator: 'Gt', value: '900' }] }),
    ];
    expect((await checkJson(objects, '--comparison-operators')).workloads[0].schedulableOn).toEqual(['a']);
    const { stdout, stderr } = await check(objects, '-o', 'json');
    expect(JSON.parse(stdout).workloads[0].schedulableOn).toEqual([]);
    expect(stderr).toContain('Gt and Lt match nothing');
  });
});

describe('--taint', () => {
  it('gives the impact, and the state after it', async () => {
    const result = await checkJson(prodEu, '--taint', 'repair:NoExecute', '-l', 'pool=gpu');
    expect(runsOn(result)['Deployment/ml/inference']).toEqual([]);
    expect(result.impact).toMatchObject({
      complete: true,
      unknown: [],
      budgets: [{ cluster: 'local', namespace: 'ml', name: 'inference' }],
    });
    expect(result.impact.evictions[0]).toMatchObject({
      cluster: 'local',
      pod: 'notebook',
      node: 'eu-gpu-02',
      afterSeconds: 0,
    });
    expect(result.impact.stranded).toContainEqual(
      expect.objectContaining({ kind: 'Deployment', name: 'inference' }),
    );
  });

  it('prints the pods that never come back first', async () => {
    const { stdout } = await check(prodEu, '--taint', 'repair:NoExecute', '--node', 'eu-gpu-02');
    expect(stdout).toMatch(
      /^Workloads\n +Down +Job ml\/trainer +2 -> 0 .*\n.*\n.*Never comes back.*\n +Down +Pod ml\/notebook .*\n.*\n +ml\/notebook +eu-gpu-02 +At once +Never comes back/m,
    );
  });

  it('rehearses an outage, and says that a plan would not write that taint', async () => {
    const { impact, advice } = await checkJson(
      prodEu,
      '--taint',
      'node.kubernetes.io/unreachable:NoExecute',
      '--node',
      'eu-gpu-02',
    );
    expect(impact.evictions[0]).toMatchObject({ pod: 'notebook', afterSeconds: 300 });
    expect(advice[0]).toMatchObject({ level: 'refused' });
  });

  it('calls evictions unknown when the files hold no pods', async () => {
    const { impact } = await checkJson(
      [node('a'), deployment('web')],
      '--taint',
      'repair:NoExecute',
      '--all',
    );
    expect(impact).toMatchObject({
      complete: false,
      counts: { stranded: 1 },
      unknown: [{ reason: { code: 'impact_pods_unreadable' } }],
    });
  });

  it('replaces a value with --overwrite, and takes removing what is absent as no change', async () => {
    const objects = [node('a', [team]), deployment('web', { tolerations: [{ key: 'team', value: 'web' }] })];
    const result = await checkJson(
      objects,
      '--taint',
      'team=web:NoSchedule',
      '--taint',
      'absent-',
      '--all',
      '--overwrite',
    );
    expect(result.workloads[0].schedulableOn).toEqual(['a']);
  });
});

describe('--without', () => {
  it('gives the impact of losing a zone, and the state after it', async () => {
    const { impact, workloads } = await checkJson(
      prodEu,
      '--without',
      'topology.kubernetes.io/zone=eu-west-1a',
    );
    expect(impact.pending).toContainEqual(
      expect.objectContaining({ cluster: 'local', name: 'postgres', pods: 1, certain: true }),
    );
    expect(impact.counts.pending).toBe(impact.pending.reduce((sum, { pods }) => sum + pods, 0));
    expect(new Set(impact.evictions.map(({ cause }) => cause))).toEqual(new Set(['node-lost']));
    expect(workloads.flatMap(({ schedulableOn }) => schedulableOn)).not.toContain('eu-general-01');
  });

  it('is incomplete when the files hold no pods', async () => {
    const { impact } = await checkJson(
      [node('a', [], { pool: 'x' }), deployment('web')],
      '--without',
      'pool=x',
    );
    expect(impact.complete).toBe(false);
  });
});

describe('bad usage and input', () => {
  it.each([
    [['--taint', 'a:NoSchedule'], 'exactly one of'],
    [['--taint', 'a:NoSchedule', '--all', '--node', 'a'], 'exactly one of'],
    [['--all'], 'need --taint'],
    [['--taint', 'a:noschedule', '--all'], 'not an effect'],
    [['--taint', 'a:NoSchedule', '--node', 'b'], 'no node named "b"'],
    [['--taint', 'a:NoSchedule', '-l', 'pool=gup'], 'matches no node'],
    [['--taint', 'a:NoSchedule', '-l', ''], 'selector is empty'],
    [['--taint', 'team=web:NoSchedule', '--all'], 'a: The node already has team=ml:NoSchedule'],
    [['--without', ' '], 'selector is empty'],
    [['--without', 'pool=gup'], 'matches no node'],
    [['--admission', 'PodNodeSelecter'], 'one of: ExtendedResourceToleration'],
    [['--admission', 'PodNodeSelector', '--admission', 'PodNodeSelector=off'], 'both on and off'],
    [['--pool-label', 'pol'], 'label "pol"'],
    [['-f', 'absent.yaml'], 'absent.yaml: No such file'],
    [['-o', 'yaml'], 'table, json'],
  ])('%j exits with 2', async (flags, message) => {
    const { status, stdout, stderr } = await check([node('a', [team])], ...flags);
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it('says when there is no Node', async () => {
    expect(await check([deployment('web')])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no Node'),
    });
  });

  it('does not take the empty output of a command that failed for a clean result', async () => {
    const nodes = join(temporaryDirectory('check'), 'nodes.json');
    writeFileSync(nodes, JSON.stringify(node('a')));
    expect(await runTaintdeck(['check', '-f', nodes, '-f', '-'], { input: '' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('stdin: It holds no Kubernetes object'),
    });
    expect((await runTaintdeck(['check', '-f', nodes])).stdout).toContain('only its nodes were checked');
  });

  it('reads a directory by extension, deeper only when asked, and names the file and line at fault', async () => {
    const directory = temporaryDirectory('check');
    mkdirSync(join(directory, 'deeper'));
    writeFileSync(join(directory, 'nodes.JSON'), JSON.stringify(node('a')));
    writeFileSync(join(directory, 'README.md'), 'Not a manifest');
    const faulty = join(directory, 'deeper', 'b.yml');
    writeFileSync(faulty, 'kind: Node\nmetadata:\n  name: b\n  labels:\n    gpu: yes\n');
    expect((await runTaintdeck(['check', '-f', directory])).status).toBe(0);
    expect(await runTaintdeck(['check', '-R', '-f', directory])).toMatchObject({
      status: 2,
      stderr: `taintdeck: ${faulty}:5: metadata.labels.gpu: Kubernetes reads yes as a boolean, and needs a string here. Quote it: "yes".\n`,
    });
  });
});

describe('large output', () => {
  const objects = Array.from({ length: 400 }, (_, index) => [
    node(`node-${index}`),
    deployment(`app-${index}`),
  ]).flat();

  it('arrives whole through a pipe', async () => {
    expect((await checkJson(objects)).workloads.flatMap(({ schedulableOn }) => schedulableOn)).toHaveLength(
      160_000,
    );
  });

  it('ends quietly when its reader leaves', async () => {
    const child = spawn(process.execPath, ['dist/taintdeck.mjs', 'check', '-f', '-', '-o', 'json']);
    child.stdin.end(JSON.stringify(objects));
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });
});
