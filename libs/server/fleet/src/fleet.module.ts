import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { PlatformModule } from '@taintdeck/platform';
import { Collectors } from './collector/collectors';
import { Leases } from './storage/leases';
import { ClusterAdmissions } from './clusters/admission';
import { ClusterArrivals } from './directory/cluster-arrivals';
import { ClusterDirectory } from './directory/cluster-directory';
import { ClusterRegistry } from './clusters/cluster-registry';
import { ClusterRemoval } from './clusters/cluster-removal';
import { ClusterSettings } from './clusters/cluster-settings';
import { ClusterStates } from './reading/cluster-states';
import { ClusterViews } from './clusters/cluster-views';
import { ConnectionTests } from './clusters/connection-tests';
import { Connections } from './directory/connections';
import { ConfiguredClusters } from './directory/configured-clusters';
import { DiscoveredClusters } from './sources/discovered-clusters';
import { Discovery } from './sources/discovery';
import { SourceViews } from './sources/source-views';
import { Fleet } from './reading/fleet';
import { Snapshots } from './clusters/snapshots';
import { VisiblePodCounts } from './reading/visible-pod-counts';
import { RecordingStatus } from './directory/recording-status';
import { ClusterSessions } from './session/cluster-sessions';

@Module({
  imports: [AccessModule, PlatformModule],
  providers: [
    ClusterAdmissions,
    ClusterArrivals,
    ClusterDirectory,
    ClusterRegistry,
    ClusterRemoval,
    ClusterSessions,
    ClusterSettings,
    ClusterStates,
    ClusterViews,
    Collectors,
    ConfiguredClusters,
    ConnectionTests,
    Connections,
    DiscoveredClusters,
    Discovery,
    Fleet,
    Leases,
    RecordingStatus,
    Snapshots,
    SourceViews,
    VisiblePodCounts,
  ],
  exports: [
    ClusterArrivals,
    ClusterDirectory,
    ClusterSessions,
    ClusterSettings,
    ClusterStates,
    ClusterViews,
    Connections,
    Fleet,
    RecordingStatus,
    Snapshots,
  ],
})
export class FleetModule {}
