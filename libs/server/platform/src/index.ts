export { inSlices } from './background/in-slices';
export { LiveEvents } from './background/live-events';
export { Loop } from './background/loop';
export { Loops } from './background/loops';
export { adminTokenActor, anonymous, systemActor, type Actor } from './calls/actor';
export { Allows } from './calls/allows';
export {
  callerOf,
  exchangeOf,
  httpExchange,
  type Call,
  type Caller,
  type Download,
  type Exchange,
  type Reply,
} from './calls/call';
export { compareKeys, decodeCursor, encodeCursor, pageOf } from './calls/cursor';
export { exportFile, type Columns } from './calls/export-file';
export { handlerOf, Handles } from './calls/handles';
export { ownOrigin, refuseForeignPage } from './calls/origin';
export { invalidInput, parseInput } from './calls/parse-input';
export { refuseStale, versionOf } from './calls/resource-version';
export { DomainError, type FaultKind } from './errors/domain-error';
export { log } from './errors/log';
export { PlatformModule, useFoundation } from './platform.module';
export { Config, ConfigError, readStorageSettings, type ServeFlags } from './settings/config';
export { SecretBox } from './settings/secret-box';
export { secretKeyIn } from './settings/secret-key-file';
export { Clock } from './time/clock';
