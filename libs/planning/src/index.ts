export {
  changesBetween,
  facetsOf,
  keysAndEffects,
  plainTaints,
  withEdit,
  type Facets,
} from './fields/facets';
export * from './intent/find-target';
export * from './intent/intent';
export * from './intent/node-intent';
export * from './intent/undo';
export * from './intent/workload-intent';
export * from './plan/phases';
export * from './plan/plan';
