export { addWhileDown } from './add-while-down';
export { createApiClient, pathOf, type KubeObject } from './api-client';
export { launchBrowser } from './browser';
export { adminToken, limitedToken, startControlPlane, type ControlPlane } from './control-plane';
export { startDaemon } from './daemon';
export { endEventFlood, floodEvents, openStalledReader } from './event-flood';
export { eventually } from './eventually';
export { clockShiftedBy } from './faketime';
export { startFaultProxy, type FaultProxy } from './fault-proxy';
export { freePort } from './free-port';
export { refuse, startFront } from './http-front';
export { markRunning, startKubelets } from './kubelets';
export * from './objects';
export { startPgBouncer } from './pgbouncer';
export { startPostgres, type Postgres } from './postgres';
export { findPrograms, labCache, MissingProgramError } from './programs';
export { receiverSecret, startReceiver } from './receiver';
export {
  runTaintdeck,
  serverSecretKey,
  serverToken,
  startTaintdeck,
  type Taintdeck,
} from './taintdeck-server';
export { temporaryDirectory } from './temporary-directory';
export * from './storage-objects';
export { startScheduler, type Scheduler } from './scheduler';
export { seedCluster } from './seed-cluster';
export { borrowControlPlane } from './shared-control-plane';
