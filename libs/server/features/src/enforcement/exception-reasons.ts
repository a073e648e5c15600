import { actorParams } from '@taintdeck/contract';
import type { ClusterEntry } from '@taintdeck/fleet';
import { latestAttribution, type People } from '@taintdeck/history';
import { mostRounds, type ExceptionKind, type Person } from '@taintdeck/planning';
import {
  breachOf,
  demandOf,
  groupBy,
  patternOf,
  reason,
  type PoolRule,
  type Reason,
  type Taint,
} from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';

interface Change {
  readonly uid: string;
  readonly before: readonly Taint[];
  readonly after: readonly Taint[];
  readonly people: Partial<People> | null;
  readonly audited: string | null;
  readonly fieldManager: string | null;
}

type Writer = Reason['params'];

const nobody: Writer = { known: 'nobody', name: '' };

export function exceptionReason(kind: ExceptionKind, rule: string, by: Person, writer = nobody): Reason {
  if (kind === 'no-right') return reason('exception_no_right', actorParams(by));
  if (kind === 'failing') return reason('exception_failing', { rule, rounds: mostRounds });
  if (kind !== 'undone') return reason(`exception_${kind}`);
  return reason('exception_undone', { rule, rounds: mostRounds, ...writer });
}

/** Who has made these nodes break the rule most often in the last few rounds. Of equals, the latest. */
export async function readOtherWriters(
  client: Transaction,
  { id }: ClusterEntry,
  rule: PoolRule,
  nodes: readonly { readonly uid: string; readonly name: string }[],
): Promise<Map<string, Writer | undefined>> {
  if (nodes.length === 0) return new Map();
  const changes = await client.$queryRaw<Change[]>`
    SELECT n.uid, c.before, c.after, c.people, c.audited, c."fieldManager"
    FROM unnest(${nodes.map(({ uid }) => uid)}::text[], ${nodes.map(({ name }) => name)}::text[]) AS n (uid, name),
      LATERAL (
        SELECT c.sequence, c.before, c.after, c.details AS people, c.field_manager AS "fieldManager",
          (SELECT CASE WHEN a.details -> 'uncertain' = 'false' THEN a.actor_name END
            FROM ${latestAttribution} a) AS audited
        FROM changes c
        WHERE c.name = n.name AND c.cluster_id = ${id} AND c.uid = n.uid AND c.type = 'taints'
          AND ${patternOf(rule).key} = ANY(c.keys)
        ORDER BY c.at DESC, c.sequence DESC LIMIT ${2 * mostRounds}) c
    ORDER BY c.sequence DESC`;
  const demand = demandOf(rule);
  const breaking = changes.filter(
    ({ before, after }) => !breachOf(demand, before) && breachOf(demand, after),
  );
  return new Map(
    [...groupBy(breaking, ({ uid }) => uid)].map(([uid, own]) => {
      const alike = groupBy(own.map(writerOf), (writer) => JSON.stringify(writer));
      return [uid, [...alike.values()].sort((a, b) => b.length - a.length)[0]?.[0]];
    }),
  );
}

function writerOf({ people, audited, fieldManager }: Change): Writer {
  if (people?.actor) return { known: 'person', ...actorParams(people.actor) };
  if (audited) return { known: 'person', name: audited };
  return fieldManager ? { known: 'manager', name: fieldManager } : nobody;
}
