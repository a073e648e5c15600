import { Injectable } from '@nestjs/common';
import { Fleet } from '@taintdeck/fleet';
import { isSupporting } from '@taintdeck/kube';
import { compareStates } from '@taintdeck/contract';
import { Handles, pageOf, type Call, type Reply } from '@taintdeck/platform';
import { differencesBetween, nodesOf, poolsOf, workloadsOf, type Described } from './differences';

@Injectable()
export class Comparisons {
  constructor(private readonly fleet: Fleet) {}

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
    const [before = [], after = []] = [
      await this.fleet.state(left, leftAt),
      await this.fleet.state(right, rightAt),
    ].map((state) =>
      [...(leftName === rightName ? nodesOf(state) : poolsOf(state)), ...workloadsOf(state)].filter(
        comparable,
      ),
    );
    const differences = differencesBetween(before, after);
    const page = pageOf(
      differences,
      ({ subject }) => [subject.namespace ?? '', subject.name, subject.kind],
      params,
    );
    return { ...page, total: differences.length, unknownKinds };
  }
}
