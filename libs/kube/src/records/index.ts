export { Interner } from './interner';
export { sameRecord } from './same-record';
export { slim, type RecordOf } from './slim';
export { count, fields, fieldsAt, items, text } from './fields';
export { readNamespace, readOwner } from './metadata';
