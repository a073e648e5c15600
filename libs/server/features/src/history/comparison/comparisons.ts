import { Injectable } from '@nestjs/common';
import { Fleet, type VisibleCluster } from '@taintdeck/fleet';
import { isSupporting } from '@taintdeck/kube';
import { compareStates } from '@taintdeck/contract';
import { Handles, pageOf, type Actor, type Call, type Reply } from '@taintdeck/platform';
import { labelKeysRead } from '@taintdeck/scheduling';
import { gapsField, openGaps, type Gap } from '../gaps/gaps';
import { RecordGaps } from '../gaps/record-gaps';
import { differencesBetween, nodesOf, poolsOf, workloadsOf, type Described } from './differences';

@Injectable()
export class Comparisons {
  constructor(
    private readonly fleet: Fleet,
    private readonly gaps: RecordGaps,
  ) {}

  @Handles(compareStates)
  async compare({ actor, params }: Call<typeof compareStates>): Promise<Reply<typeof compareStates>> {
    const { left: leftName, leftAt, right: rightName = leftName, rightAt } = params;
    const left = await this.fleet.cluster(actor, leftName, leftAt);
    const right = await this.fleet.cluster(actor, rightName, rightAt);
    const unknownOfEither = [...left.health.unknownKinds, ...right.health.unknownKinds];
    const unknownKinds = [...new Set<string>(unknownOfEither.filter((kind) => !isSupporting(kind)))];
    // What is outside the scope on one side would look as if it were missing there.
    const comparable = ({ subject: { kind, namespace } }: Described): boolean =>
      !unknownKinds.includes(kind) && left.scope.sees(namespace) && right.scope.sees(namespace);
    const states = [await this.fleet.state(left, leftAt), await this.fleet.state(right, rightAt)];
    const read = new Set(states.flatMap((state) => [...labelKeysRead(state)]));
    const placesOf = leftName === rightName ? nodesOf : poolsOf;
    const [before = [], after = []] = states.map((state) =>
      [...placesOf(state, read), ...workloadsOf(state)].filter(comparable),
    );
    const gaps = [...(await this.gapsOf(actor, left, leftAt)), ...(await this.gapsOf(actor, right, rightAt))];
    const distinct = new Map(gaps.map((gap) => [JSON.stringify(gap), gap]));
    const differences = differencesBetween(before, after);
    const page = pageOf(
      differences,
      ({ subject }) => [subject.namespace ?? '', subject.name, subject.kind],
      params,
    );
    return { ...page, total: differences.length, unknownKinds, ...gapsField([...distinct.values()]) };
  }

  private async gapsOf(actor: Actor, cluster: VisibleCluster, at: string | undefined): Promise<Gap[]> {
    return at === undefined ? openGaps(cluster) : this.gaps.at(actor, { cluster: cluster.name, at });
  }
}
