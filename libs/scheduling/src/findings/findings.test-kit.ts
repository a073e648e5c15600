import { retolerating, tainting } from '../impact/edits.test-kit';
import { applyTolerationEdit, findingsOf, stateAfter, stateOf } from '../index';

export const now = new Date('2027-01-01T12:00:00Z');

export const findingsIn = (records, options = {}) => findingsOf(stateOf(records.flat()), { now, ...options });

export const raised = (...records) =>
  findingsIn(records).map(({ rule, subject }) => `${rule} ${subject.name}`);

export function afterFix(state, { taints, tolerations }) {
  if (taints) return stateAfter(state, tainting(state, taints.nodes, taints.specs));
  const { subject, ...edit } = tolerations;
  const list = applyTolerationEdit(state.workload(subject).spec.tolerations, edit);
  return stateAfter(state, retolerating(subject.kind, subject.name, list));
}
