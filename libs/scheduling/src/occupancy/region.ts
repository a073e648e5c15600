import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { NodeRecord, NodeSelectorTerm } from '../model';
import { classesOf, type Nodes } from '../placement/node-classes';
import { byTaintsAndCordon, openClasses } from '../placement/open-nodes';
import type { Profile } from '../placement/profile';
import { hostnameLabel } from '../placement/selection';
import { byName } from '../subject';
import type { Check, LastingCheck } from './check';
import { domainOf } from './occupancy';

/** A set of nodes that many pods have in common, so that what is worked out about it is worked out once. */
export class Region {
  private members: ReadonlySet<NodeRecord> | undefined;
  private byHostname: ReadonlyMap<string | undefined, NodeRecord[]> | undefined;
  private readonly parts = new Map<string, Region>();
  private readonly domainsByKeys = new Map<string, ReadonlySet<string>>();
  private readonly meetings = new WeakMap<Region, boolean>();

  constructor(readonly nodes: Nodes) {}

  /** The part that passes a check which has a key. */
  narrowed({ key, terms, passes }: Pick<LastingCheck, 'key' | 'terms' | 'passes'>): Region {
    const hostnames = terms && hostnamesIn(terms);
    if (hostnames) {
      // There can be a local volume for every pod, and each must not cost a pass over the nodes.
      const byHostname = (this.byHostname ??= groupBy(this.nodes, (node) => domainOf(node, hostnameLabel)));
      return new Region(hostnames.flatMap((name) => byHostname.get(name) ?? []).filter(passes));
    }
    if (key === undefined) return this;
    return kept(this.parts, key, () => {
      const nodes = this.nodes.filter(passes);
      return nodes.length === this.nodes.length ? this : new Region(nodes);
    });
  }

  /** The values of a topology key on those of the nodes that have all of `required`. */
  domains(topologyKey: string, required: readonly string[] = [topologyKey]): ReadonlySet<string> {
    return kept(this.domainsByKeys, `${topologyKey} ${required.join()}`, () => {
      const labelled = this.nodes.filter((node) =>
        required.every((key) => domainOf(node, key) !== undefined),
      );
      return new Set(labelled.map((node) => domainOf(node, topologyKey) ?? ''));
    });
  }

  /** Whether the check fails on every one of the nodes, as far as their domains show. They must have its key. */
  isClosedBy({ byDomain }: Check): boolean {
    if (!byDomain) return false;
    for (const domain of this.domains(byDomain.topologyKey)) if (byDomain.passes(domain)) return false;
    return true;
  }

  meets(other: Region): boolean {
    if (other.nodes.length > this.nodes.length) return other.meets(this);
    const members = (this.members ??= new Set(this.nodes));
    return kept(this.meetings, other, () => other.nodes.some((node) => members.has(node)));
  }
}

/** The only hostnames that can meet the terms; undefined when they do not tie a node down that far. */
export function hostnamesIn(terms: readonly NodeSelectorTerm[]): string[] | undefined {
  const lists = terms.map(
    ({ matchExpressions }) =>
      matchExpressions?.find(({ key, operator }) => key === hostnameLabel && operator === 'In')?.values,
  );
  return lists.every((values) => values !== undefined) ? [...new Set(lists.flat())] : undefined;
}

const idsByParts = new WeakMap<Nodes, number>();
let lastId = 0;
const regionsByNodes = new WeakMap<Nodes, Map<string, Region>>();
const regionsByOpenClasses = new WeakMap<readonly Nodes[], Region>();

/** The nodes that taints, cordon and selectors leave open, sorted by name. */
export function openRegion(nodes: Nodes, profile: Profile): Region {
  const open = openClasses(nodes, profile);
  return kept(regionsByOpenClasses, open, () => regionOf(nodes, profile, open));
}

/** `byTaints` may read only taints and cordon, and `byLabels` only what the profile's own tests read. */
export function regionWhere(
  nodes: Nodes,
  profile: Profile,
  byTaints: (node: NodeRecord) => boolean,
  byLabels: (node: NodeRecord) => boolean,
): Region {
  const parts = byTaintsAndCordon(nodes)
    .filter(([first]) => first && byTaints(first))
    .flatMap((alike) => classesOf(alike, profile.reads).filter(([first]) => first && byLabels(first)));
  return regionOf(nodes, profile, parts);
}

/** Profiles that are left the same parts share one region. */
function regionOf(nodes: Nodes, { reads }: Profile, parts: readonly Nodes[]): Region {
  const make = (): Region => new Region(parts.flat().sort(byName));
  // The parts of a pod that names nodes are its own, and would only fill the table.
  if (reads.onlyName !== null || reads.pinnedNames.length + reads.pinnedHostnames.length > 0) return make();
  const ids = parts.map((part) => kept(idsByParts, part, () => ++lastId));
  return kept(
    kept(regionsByNodes, nodes, () => new Map()),
    ids.join(),
    make,
  );
}
