export { Interner } from './interner';
export { sameRecord } from './same-record';
export { slim, type RecordOf } from './slim';
