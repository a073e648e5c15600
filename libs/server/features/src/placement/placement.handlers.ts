import { Injectable } from '@nestjs/common';
import {
  explainCell,
  explainPlacement,
  exportMatrix,
  getMatrix,
  getMatrixChoices,
  getMatrixNow,
  getNode,
  listNodeCandidates,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Explanations } from './explanations';
import { Matrix } from './matrix/matrix';
import { NodeViews } from './node/node-views';

@Injectable()
export class PlacementHandlers {
  constructor(
    private readonly explanations: Explanations,
    private readonly matrix: Matrix,
    private readonly nodes: NodeViews,
  ) {}

  @Handles(explainPlacement)
  explain({ actor, params }: Call<typeof explainPlacement>): Promise<Reply<typeof explainPlacement>> {
    return this.explanations.onNode(actor, params);
  }

  @Handles(explainCell)
  cell({ actor, params }: Call<typeof explainCell>): Promise<Reply<typeof explainCell>> {
    return this.explanations.inGroup(actor, params);
  }

  @Handles(getMatrix)
  page({ actor, params }: Call<typeof getMatrix>): Promise<Reply<typeof getMatrix>> {
    return this.matrix.page(actor, params);
  }

  @Handles(getMatrixNow)
  now({ actor, params }: Call<typeof getMatrixNow>): Promise<Reply<typeof getMatrixNow>> {
    return this.matrix.now(actor, params);
  }

  @Handles(exportMatrix)
  file({ actor, params }: Call<typeof exportMatrix>): Promise<Reply<typeof exportMatrix>> {
    return this.matrix.file(actor, params);
  }

  @Handles(getMatrixChoices)
  choices({ actor, params }: Call<typeof getMatrixChoices>): Promise<Reply<typeof getMatrixChoices>> {
    return this.matrix.choices(actor, params);
  }

  @Handles(getNode)
  node({ actor, params }: Call<typeof getNode>): Promise<Reply<typeof getNode>> {
    return this.nodes.view(actor, params);
  }

  @Handles(listNodeCandidates)
  candidates({ actor, params }: Call<typeof listNodeCandidates>): Promise<Reply<typeof listNodeCandidates>> {
    return this.nodes.candidates(actor, params);
  }
}
