export {
  changesBetween,
  fieldsOf,
  keysAndEffects,
  plainTaints,
  withEdit,
  type EditableFields,
} from './fields/fields';
export * from './intent/find-target';
export * from './intent/intent';
export * from './intent/node-intent';
export * from './intent/undo';
export * from './intent/workload-intent';
export * from './plan/phases';
export * from './plan/plan';
