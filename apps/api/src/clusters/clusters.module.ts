import { Global, Module } from '@nestjs/common';
import { Collectors } from '../collector/collectors';
import { Leases } from '../collector/leases';
import { ClusterAdmissions } from './admission';
import { ClusterDirectory } from './cluster-directory';
import { ClusterRegistry } from './cluster-registry';
import { ClusterStates } from './cluster-states';
import { ClusterViews } from './cluster-views';
import { ClustersHandlers } from './clusters.handlers';
import { ConnectionTests } from './connection-tests';
import { Connections } from './connections';
import { Fleet } from './fleet';
import { Snapshots } from './snapshots';
import { VisiblePodCounts } from './visible-pod-counts';

const forOtherFeatures = [Fleet, ClusterDirectory, ClusterStates, Connections, Collectors];

@Global()
@Module({
  controllers: [ClustersHandlers],
  providers: [
    ...forOtherFeatures,
    ClustersHandlers,
    ClusterRegistry,
    ClusterViews,
    ClusterAdmissions,
    VisiblePodCounts,
    ConnectionTests,
    Leases,
    Snapshots,
  ],
  exports: forOtherFeatures,
})
export class ClustersModule {}
