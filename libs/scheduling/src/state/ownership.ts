import { isMadeFrom } from '../admission/injected';
import type { ControllerRecord, OwnerReference, PodRecord } from '../model';
import { bySubject, compareCodeUnits } from '../subject';
import { SubjectTable } from './subject-table';

export type Owned = PodRecord | ControllerRecord;

export interface Root {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export type FindOwner = (kind: string, namespace: string, name: string) => Owned | undefined;

export function ownerOf(find: FindOwner, { owner, namespace }: Owned): Owned | undefined {
  if (!owner) return undefined;
  const found = find(owner.kind, namespace, owner.name);
  return found && refersTo(owner, found) ? found : undefined;
}

/** The top-most known owner. In a cycle, the member that sorts first stands for all. */
export function rootOf(find: FindOwner, record: Owned): Root {
  const path = new Set<Owned>();
  let current = record;
  while (current.owner) {
    const parent = ownerOf(find, current);
    if (!parent) return { kind: current.owner.kind, namespace: current.namespace, name: current.owner.name };
    if (path.add(current).has(parent)) {
      const members = [...path];
      return members.slice(members.indexOf(parent)).sort(bySubject)[0] ?? parent;
    }
    current = parent;
  }
  return current;
}

/** Who owns whom. Owners need not exist, and a file may hold a cycle. */
export class Ownership {
  private readonly children = new SubjectTable<Set<Owned>>();

  constructor(private readonly find: FindOwner) {}

  link(record: Owned): void {
    const { owner, namespace } = record;
    if (!owner) return;
    const siblings = this.children.get(owner.kind, namespace, owner.name);
    if (siblings) siblings.add(record);
    else this.children.set(owner.kind, namespace, owner.name, new Set([record]));
  }

  unlink(record: Owned): void {
    const { owner, namespace } = record;
    if (!owner) return;
    const siblings = this.children.get(owner.kind, namespace, owner.name);
    if (siblings?.delete(record) && siblings.size === 0) {
      this.children.delete(owner.kind, namespace, owner.name);
    }
  }

  isNamedAsOwner({ kind, namespace, name }: Root): boolean {
    return this.children.get(kind, namespace, name) !== undefined;
  }

  rootOf(record: Owned): Root {
    return rootOf(this.find, record);
  }

  /** The root's own record, unless that is absent or folds into something higher. */
  recordAt(root: Root): Owned | undefined {
    const record = this.find(root.kind, root.namespace, root.name);
    return record && bySubject(this.rootOf(record), root) === 0 ? record : undefined;
  }

  /** What names the root as its owner, although no such object is known. */
  orphansOf(root: Root): Owned[] {
    return [...this.naming(root)].filter((child) => !ownerOf(this.find, child));
  }

  podsUnder(root: Root): PodRecord[] {
    const members = new Set(this.orphansOf(root));
    const own = this.recordAt(root);
    if (own) members.add(own);
    const pods: PodRecord[] = [];
    for (const member of members) {
      if (member.kind === 'Pod') pods.push(member);
      for (const child of this.naming(member)) {
        if (child.owner && refersTo(child.owner, member)) members.add(child);
      }
    }
    return pods;
  }

  /** The newest pod that the controller, or a child of it, made from its template, with the one that made it. */
  newestPodOf(top: ControllerRecord): { pod: PodRecord; controller: ControllerRecord } | undefined {
    let newest: { pod: PodRecord; controller: ControllerRecord } | undefined;
    const controllers = [top];
    for (const controller of controllers) {
      for (const child of this.naming(controller)) {
        if (!child.owner || !refersTo(child.owner, controller)) continue;
        if (child.kind !== 'Pod') {
          if (controller === top && child !== top) controllers.push(child);
        } else if ((!newest || isNewer(child, newest.pod)) && isMadeFrom(controller, child)) {
          newest = { pod: child, controller };
        }
      }
    }
    return newest;
  }

  private naming({ kind, namespace, name }: Root): Iterable<Owned> {
    return this.children.get(kind, namespace, name) ?? [];
  }
}

function refersTo(reference: OwnerReference, record: Owned): boolean {
  // A record from a file without a UID carries `Kind/namespace/name` instead.
  return reference.uid === record.uid || reference.uid === '' || record.uid.includes('/');
}

function isNewer(a: PodRecord, b: PodRecord): boolean {
  return (compareCodeUnits(a.createdAt ?? '', b.createdAt ?? '') || compareCodeUnits(a.name, b.name)) > 0;
}
