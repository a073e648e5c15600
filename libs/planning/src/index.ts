export {
  changesBetween,
  facetsOf,
  keysAndEffects,
  plainTaints,
  withEdit,
  type Facets,
} from './fields/facets';
