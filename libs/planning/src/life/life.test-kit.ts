import { reason } from '@taintdeck/scheduling';
import { notBegun } from '../plan/maintenance';
import { directly } from '../plan/plan';
import { expiryProblem } from './expiring';
import { stateOf } from './state';
import { newPlan, transition } from './transition';

export const hour = 3_600_000;
export const taint = { key: 'a', effect: 'NoSchedule' };
export const ruleMet = [reason('approval_rule_met', { name: 'Rule' })];
export const tainted = { before: { taints: [] }, after: { taints: [taint] } };
export const written = { ...tainted, certain: true, fenced: false };

const clear = {
  assessed: [],
  unreachable: [],
  blocked: false,
  approvalReasons: [],
  approverBarred: null,
  forbidden: null,
  overlap: null,
  held: null,
};

export function sender(name, roles = ['edit'], principalId = name) {
  return {
    person: { type: principalId === name ? 'user' : 'token', id: name, name, principalId },
    named: { name },
    holds: (role) => roles.includes(role),
    lacks: (right) => (roles.includes(right) ? null : reason('role_required', { role: right })),
  };
}

export const ana = sender('ana', ['edit', 'approve']);
export const ben = sender('ben', ['edit', 'approve']);
export const editor = sender('cho');
export const admin = sender('root', ['edit', 'approve', 'admin']);

/** `eu 0 us 1` is a node in eu in the first wave, and one in us in the second. */
export function stepsAt(places) {
  const intent = { type: 'node', keys: ['a'], from: [], to: [taint], fence: [], cordon: null, rights: [] };
  return places.match(/\w+ \d+/g).map((place, position) => {
    const [clusterId, wave] = place.split(' ');
    const subject = { kind: 'Node', namespace: null, name: `n${position}` };
    const fresh = {
      written: null,
      status: 'pending',
      reason: null,
      phase: null,
      maintenance: null,
      finishedAt: null,
    };
    return {
      position,
      clusterId,
      wave: Number(wave),
      subject,
      uid: subject.name,
      intent,
      planned: tainted,
      ...fresh,
    };
  });
}

/** A family of plans in memory, with a clock that moves a second at each event. */
export class Plans {
  now = new Date('2027-01-09T02:00:00Z');
  readonly stored = new Map();
  readonly effects = [];
  onTransition = (_before, _event, _outcome) => undefined;

  in = (ms) => new Date(this.now.getTime() + ms);
  wait = (ms) => void (this.now = this.in(ms));
  statuses = (id) => this.get(id).steps.map(({ status }) => status);
  add = (id, fields = {}) => void this.stored.set(id, this.make(id, fields));

  get(id) {
    return { ...this.stored.get(id), family: [...this.stored.values()].filter((other) => other.id !== id) };
  }

  /** Gives the code of the refusal, or `ok`. */
  send(id, event, reversal?) {
    this.wait(1000);
    const before = this.get(id);
    const outcome = transition(before, { at: this.now, ...event });
    this.stored.set(id, { ...outcome.plan, family: [] });
    this.onTransition(before, event, outcome);
    for (const effect of outcome.effects) {
      this.effects.push(effect);
      if (effect.type === 'store-reversal') this.stored.set(reversal.id, reversal);
      if (effect.type === 'send') this.send(effect.planId, effect.event);
    }
    return outcome.refusal?.reason.code ?? 'ok';
  }

  act(id, type, by = ana, { check = {}, ...fields } = {}) {
    return this.send(id, { type, by, comment: null, check: { ...clear, ...check }, ...fields });
  }

  phases = (id) => this.get(id).steps.map(({ phase }) => phase);

  begin(id, { check = {}, barred = null } = {}) {
    this.send(id, { type: 'begin', noticedAt: this.now, barred, check: { ...clear, ...check } });
  }

  recheck(id, check = {}) {
    this.send(id, { type: 'recheck', seenAt: this.get(id).updatedAt, check: { ...clear, ...check } });
  }

  state = (id, blocked = false) => stateOf(this.get(id), { now: this.now, blocked });
  logged = () => this.effects.filter(({ type }) => type === 'log').map(({ verb }) => verb);

  /** Takes the next nodes of the cluster whose turn it is, `size` at a time. */
  takeBatch(id, size = 2) {
    const { steps, running } = this.get(id);
    const waiting = steps.filter(
      (step) => step.phase === 'waiting' && step.clusterId === running[0]?.clusterId,
    );
    const batches = [];
    while (waiting.length > 0) batches.push(waiting.splice(0, size).map(({ position }) => position));
    this.send(id, { type: 'batch', batches });
  }

  /** What the runner says of one node, as it is now unless `from` says otherwise. */
  report(id, position, report, more = {}) {
    const { clusterId, phase: from } = this.get(id).steps[position];
    this.send(id, {
      type: 'progress',
      clusterId,
      nodes: [{ position, from, ...report }],
      waits: [],
      ...more,
    });
  }

  /** Moves each node that is out one phase on, as a healthy cluster would, and ends the batch once all are back. */
  tend(id) {
    const next = {
      emptying: { written, to: 'out' },
      out: { to: 'returning' },
      returning: { written: null, to: 'done' },
    };
    for (const { position, phase } of this.get(id).steps)
      if (next[phase]) this.report(id, position, next[phase]);
    for (const { clusterId } of this.get(id).running)
      this.send(id, { type: 'wave-done', clusterId, fault: null });
  }

  /** Runs the present wave. Its steps are written, but for those given another outcome by position. */
  runWave(id, outcomes = {}) {
    const { steps, wave, running } = this.get(id);
    const results = steps
      .filter((step) => step.wave === wave && step.finishedAt === null)
      .map(({ position }) =>
        position in outcomes
          ? { position, outcome: outcomes[position], written: null, reason: reason('kube_forbidden') }
          : { position, outcome: 'done', written },
      );
    this.send(id, { type: 'results', results });
    for (const { clusterId } of running) this.send(id, { type: 'wave-done', clusterId, fault: null });
  }

  run(id, outcomes = {}, action = 'apply') {
    const answer = this.act(id, action);
    if (answer !== 'ok') throw new Error(answer);
    this.runWave(id, outcomes);
  }

  revert(id, name, by = ana) {
    const answer = this.act(id, 'revert', by);
    if (answer === 'ok') this.add(name, { origin: 'revert', sourcePlanId: id, author: by.person });
    return answer;
  }

  expire(id, fields = {}) {
    const author = sender('system').person;
    const reversal = this.make(`${id} expiry`, { origin: 'expiry', sourcePlanId: id, author, ...fields });
    const { updatedAt: seenAt } = this.get(id);
    this.send(id, { type: 'expire', seenAt, reversal: { id: reversal.id, assessed: [] } }, reversal);
    return reversal.id;
  }

  problem(id) {
    const plan = this.get(id);
    return expiryProblem(plan, this.stored.get(plan.expiryPlanId), this.now)?.code ?? null;
  }

  private make(id, { at = 'eu 0', waves, rolling, ...fields }) {
    const steps = stepsAt(at).map((step) => ({ ...step, ...(rolling && notBegun(null)) }));
    const method = {
      ...directly,
      waves: waves && { canary: 1, pauseSeconds: 0, ...waves },
      ...(rolling && {
        strategy: 'evacuate',
        rolling: {
          batch: 2,
          until: 'released',
          recoveryTimeoutSeconds: 600,
          allowNodesDown: false,
          ...rolling,
        },
      }),
    };
    const basics = { id, reason: 'Repair', origin: 'edit', author: ana.person, createdAt: this.now, method };
    return { ...newPlan({ ...basics, ...fields }, steps), steps, running: [], family: [] };
  }
}
