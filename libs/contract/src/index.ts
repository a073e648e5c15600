import type { Operation } from './operation';
import * as declarations from './operations';

export {
  brokeGlass,
  describeChange,
  labelTexts,
  listsOf,
  selectorTexts,
  textsOf,
} from './views/describe-change';
export * from './views/describe-aftermath';
export * from './views/describe-impact';
export * from './views/describe-pools';
export { workloadKey } from './views/unharmed';
export { leadFigures } from './messages/lead';
export { demandText } from './views/demand-text';
export {
  draftImpact,
  harmByNamespace,
  outcomesByNamespace,
  totalHarm,
  totalOutcomes,
} from './views/draft-impact';
export * from './client';
export { checkedKinds, ManifestPack } from './packing/manifest-pack';
export { packFiles, type PackedFiles } from './packing/pack-files';
export { ListWindow } from './views/list-window';
export { groupView } from './views/group-view';
export { isClosed } from './is-closed';
export { joinFiles, readText } from './join-files';
export * from './kubernetes-shapes';
export * from './messages/actor-label';
export * from './messages/render-reason';
export * from './operation';
export * from './operations';
export * from './shape';

export const operations: readonly Operation[] = Object.values<unknown>(declarations).filter(
  (declared): declared is Operation =>
    typeof declared === 'object' && declared !== null && 'access' in declared,
);
export { dumpCommand } from './dump-command';
