import type { SearchHit } from '@taintdeck/contract';

/** Keeps the best few hits of one type: whole names, then names that start so, then names that contain it. */
export class BestHits {
  private readonly byRank: SearchHit[][] = [[], [], []];

  constructor(
    private readonly type: string,
    private readonly query: string,
    private readonly limit: number,
  ) {}

  offer(
    cluster: string | null,
    { kind, namespace, name }: { kind?: string; namespace?: string; name: string },
  ): void {
    const text = (namespace && this.query.includes('/') ? `${namespace}/${name}` : name).toLowerCase();
    const at = text.indexOf(this.query);
    if (at === -1) return;
    const hits = this.byRank[text === this.query ? 0 : at === 0 ? 1 : 2];
    if (hits && hits.length < this.limit)
      hits.push({ type: this.type, cluster, kind: kind ?? null, namespace: namespace ?? null, name });
  }

  list(): SearchHit[] {
    return this.byRank.flat().slice(0, this.limit);
  }
}
