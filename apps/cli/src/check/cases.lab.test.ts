// Each fixture is a situation in which an earlier answer was wrong. Its head gives the command and the right answer.
import { readdirSync, readFileSync } from 'node:fs';
import { runTaintdeck } from '@taintdeck/lab';

const directory = 'apps/cli/src/check/fixtures';

async function run(name, ...more) {
  const file = `${directory}/${name}.yaml`;
  const flags =
    /^# Command: taintdeck check -f \S+ (.+)$/m.exec(readFileSync(file, 'utf8'))?.[1].split(' ') ?? [];
  const { status, stdout } = await runTaintdeck(['check', '-f', file, ...flags, ...more, '-o', 'json']);
  const report = JSON.parse(stdout);
  return {
    ...report,
    status,
    found: report.findings.map(({ rule, subject }) => `${rule} ${subject.name}`),
    errors: report.findings.filter(({ severity }) => severity === 'error'),
    named: Object.fromEntries(report.workloads.map((workload) => [workload.name, workload])),
  };
}

const text = (value) => JSON.stringify(value);

const rightAnswers = {
  'anti-affinity'({ impact }) {
    expect(impact).toMatchObject({
      counts: { pending: 1, outages: 0 },
      pending: [{ pods: 1, certain: true }],
      evictions: [{ fate: 'no-node' }],
    });
    expect(text(impact.pending[0].reasons)).toContain('anti-affinity');
  },
  descheduler({ impact }) {
    expect(impact.complete).toBe(false);
    expect(impact.mayBeDescheduled).toContainEqual(expect.objectContaining({ pod: 'web-0' }));
  },
  async 'digitalocean-pools'({ status, found }) {
    expect({ status, found }).toEqual({ status: 1, found: ['pool-drift d3'] });
    const { stdout } = await runTaintdeck(['check', '-f', `${directory}/digitalocean-pools.yaml`]);
    expect(stdout).toMatch(/^db +d1[^]*^web +/m);
  },
  fargate({ status, findings, workloads }) {
    expect({ status, fixes: findings.flatMap(({ fix }) => fix ?? []) }).toEqual({ status: 0, fixes: [] });
    expect(text(workloads[0].notJudged)).toContain('fargate-scheduler');
  },
  'gpu-admission-toleration'({ status, named, notes }) {
    expect({ status, infer: named.infer }).toMatchObject({ status: 0, infer: { schedulableOn: ['g1'] } });
    expect(text(notes)).toContain('ExtendedResourceToleration');
  },
  async 'gpu-manifest-in-ci'({ status, workloads, notes }) {
    expect({ status, workloads }).toMatchObject({ status: 0, workloads: [{ fitsNow: ['g1'] }] });
    expect(text(notes)).toMatch(/ExtendedResourceToleration.*GKE/);
    const told = await run('gpu-manifest-in-ci', '--admission', 'ExtendedResourceToleration=off');
    expect(told).toMatchObject({ status: 1, workloads: [{ fitsNow: [] }] });
  },
  'gpu-no-toleration'({ status, named, errors }) {
    expect({ status, train: named.train }).toMatchObject({ status: 1, train: { fitsNow: [] } });
    expect(errors).toMatchObject([{ fix: { tolerations: { add: [{ key: 'nvidia.com/gpu' }] } } }]);
  },
  'kueue-flavor-toleration'({ status, errors }) {
    expect({ status, errors }).toEqual({ status: 0, errors: [] });
  },
  'lifted-taint-old-timer'({ impact }) {
    expect(impact).toMatchObject({ rescued: [], evictions: [{ afterSeconds: 25, cause: 'running-timer' }] });
  },
  'local-volume'({ impact }) {
    expect(impact).toMatchObject({
      counts: { pending: 1, outages: 1 },
      evictions: [{ pod: 'db-0', fate: 'no-node' }],
      pending: [{ cluster: 'local', kind: 'StatefulSet', name: 'db', pods: 1, certain: true }],
      outages: [{ cluster: 'local', kind: 'StatefulSet', name: 'db' }],
    });
  },
  'openshift-template'({ workloads }) {
    expect(workloads).toMatchObject([
      { kind: 'Deployment', namespace: 'ml', name: 'trainer', schedulableOn: ['gpu-1'] },
    ]);
  },
  'pool-at-zero'({ status, errors, found }) {
    expect({ status, errors }).toMatchObject({ status: 1, errors: [{ subject: { name: 'report' } }] });
    expect(found).not.toContain('unused-toleration render');
  },
  'ray-manifest'({ status, errors }) {
    expect({ status, errors }).toMatchObject({
      status: 1,
      errors: [{ subject: { kind: 'RayCluster', name: 'ray:gpu' }, fix: null }],
    });
  },
  'spread-counts-tainted-node'({ pending, errors }) {
    expect({ pending, errors }).toMatchObject({ pending: [{ podCount: 2 }], errors: [] });
    expect(pending[0].fixes[0].reason.message).toContain('nodeTaintsPolicy');
  },
  'statefulset-outage'({ impact }) {
    expect(impact).toMatchObject({
      evictions: [{ pod: 'ci-0', afterSeconds: 300, fate: 'stuck-terminating' }],
      outages: [{ name: 'ci' }],
      workloads: [{ harm: 'down' }],
    });
  },
  'statefulset-stuck-terminating'({ findings }) {
    expect(findings.find(({ rule }) => rule === 'stuck-terminating').remedy.message).toContain(
      'out-of-service',
    );
  },
  'toleration-does-not-attract'({ findings, workloads }) {
    expect(findings).toMatchObject([{ rule: 'not-pinned' }]);
    expect(workloads[0].schedulableOn).toHaveLength(2);
  },
  'zonal-volume-pending'({ named, pending, errors }) {
    expect(named.mq.fitsNow).toEqual([]);
    expect(errors).toMatchObject([{ subject: { name: 'mq' } }]);
    expect(pending).toMatchObject([{ pods: ['mq-0'], fix: [{ key: 'team' }] }]);
  },
};

it.each(readdirSync(directory).map((file) => file.replace('.yaml', '')))('%s', async (name) => {
  await rightAnswers[name](await run(name));
});
