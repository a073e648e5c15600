export { inSlices } from './background/in-slices';
export { Loop } from './background/loop';
export { rightOfWay } from './background/right-of-way';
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
export { compareKeys, decodeCursor, encodeCursor, pageAcrossClusters, pageOf } from './calls/cursor';
export { exportFile, type Columns } from './calls/export-file';
export { handlerOf, Handles } from './calls/handles';
export { isEventStream, OpenRequests } from './calls/open-requests';
export { ownOrigin, refuseForeignPage } from './calls/origin';
export { jsonBody, jsonLimit, parseInput, readJsonBody, restParams, withoutNulls } from './calls/read-input';
export { shapeReply } from './calls/reply-shape';
export { replyText, reusable } from './calls/reply-text';
export { fieldsOf, metaOf, partsOf, type Direction } from './calls/schema-parts';
export { DomainError, type FaultKind } from './errors/domain-error';
export { log } from './errors/log';
export { LiveEvents } from './live/live-events';
export { PlatformModule, useFoundation } from './platform.module';
export {
  Config,
  ConfigError,
  databaseUrl,
  longSecret,
  readEnvironment,
  type ServeFlags,
} from './settings/config';
export { SecretBox, secretKeyIn } from './settings/secret-box';
export { Clock } from './time/clock';
