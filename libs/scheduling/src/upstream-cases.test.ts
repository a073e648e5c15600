import { existsSync, readFileSync } from 'node:fs';
import {
  defaultClusterSettings,
  explainPod,
  parseTaintSpecs,
  preferenceScores,
  stateOf,
  tolerates,
  validatePodTolerationUpdate,
  validateTaints,
  validateTolerations,
  whyNotTolerated,
} from './index';
import { node, pod, refusal } from './records.test-kit';

const path = new URL('../../../../shared/public/upstream-cases.json', import.meta.url);
const cases = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
const settingsOf = ({ comparisonOperators = false }) => ({ ...defaultClusterSettings, comparisonOperators });

function expectEveryRow(rows, isRight) {
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.filter((row) => !isRight(row))).toEqual([]);
}

if (!cases) process.stderr.write("Skipping Kubernetes' own test tables: ../shared/public is absent.\n");

(cases ? describe : describe.skip)("Kubernetes' own test tables", () => {
  it('matches as ToleratesTaint does', () => {
    expectEveryRow(
      cases.tolerates,
      (row) => tolerates(row.toleration, row.taint, settingsOf(row)) === row.expected,
    );
    expectEveryRow(
      cases.tolerates,
      (row) => !whyNotTolerated(row.toleration, row.taint, settingsOf(row)) === row.expected,
    );
  });

  it('parses as kubectl does', () => {
    for (const { spec, ok, add, remove, note } of cases.parse) {
      const refused = refusal(() => parseTaintSpecs(spec));
      if (!ok) expect(refused).toBeDefined();
      else if (note) expect(refused).toBe('taint_added_and_removed');
      else expect(parseTaintSpecs(spec)).toEqual({ add, remove });
    }
  });

  it('filters as the scheduler does', () => {
    expectEveryRow(cases.filter, (row) => {
      const stored = pod('p', { tolerations: row.tolerations });
      return (
        explainPod(stateOf([stored], settingsOf(row)), stored, node('n', row.taints)).schedulable ===
        row.expected
      );
    });
  });

  it('scores as the scheduler does', () => {
    expect(cases.score.map((row) => preferenceScores(row.nodes, row.tolerations, settingsOf(row)))).toEqual(
      cases.score.map(({ expected }) => expected),
    );
  });

  it('refuses what the API server refuses, blaming the same fields', () => {
    const ofTolerations = (list) =>
      validateTolerations(list, defaultClusterSettings).map(
        ({ index, field }) => `spec.tolerations[${index}].${field}`,
      );
    const blamed = {
      taints: (row) =>
        validateTaints(row.taints).map(
          ({ index, field, reason }) =>
            `metadata.taints[${index}]${reason.code === 'taint_repeated' ? '' : `.${field}`}`,
        ),
      tolerations: (row) => ofTolerations(row.tolerations),
      podUpdate: (row) => [
        ...validatePodTolerationUpdate(row.old, row.new).map(() => 'spec.tolerations'),
        ...ofTolerations(row.new),
      ],
    };
    expect(cases.validation.map((row) => [...new Set(blamed[row.kind](row))])).toEqual(
      cases.validation.map(({ errorFields }) => errorFields),
    );
  });
});
