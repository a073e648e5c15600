import { samplePersonPrefix, type Person } from '@taintdeck/planning';
import { systemActor } from '@taintdeck/platform';

function role(name: string, type = 'user'): Person {
  const id = `${samplePersonPrefix}${name}`;
  return { type, id, name, principalId: id };
}

/** No account stands behind any of them. */
export const cast = {
  platform: role('sample-platform'),
  onCall: role('sample-oncall'),
  mlAdmin: role('sample-ml-admin'),
  approver: role('sample-approver'),
  taintdeck: role(systemActor.name, systemActor.type),
};
