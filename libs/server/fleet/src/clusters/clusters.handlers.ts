import { Injectable } from '@nestjs/common';
import {
  addCluster,
  addSampleFleet,
  getCluster,
  getClusterAdmission,
  getRbacManifest,
  inspectKubeconfig,
  listClusters,
  putSnapshot,
  removeCluster,
  removeSampleFleet,
  testCluster,
  testKubeconfig,
  updateCluster,
} from '@taintdeck/contract';
import { rbacManifest } from '@taintdeck/kube';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { ClusterAdmissions } from './admission';
import { ClusterRegistry } from './cluster-registry';
import { ClusterViews } from './cluster-views';
import { ConnectionTests } from './connection-tests';
import { Snapshots } from './snapshots';

@Injectable()
export class ClustersHandlers {
  constructor(
    private readonly views: ClusterViews,
    private readonly registry: ClusterRegistry,
    private readonly snapshots: Snapshots,
    private readonly tests: ConnectionTests,
    private readonly admissions: ClusterAdmissions,
  ) {}

  @Handles(listClusters)
  list({ actor, params }: Call<typeof listClusters>): Promise<Reply<typeof listClusters>> {
    return this.views.list(actor, params);
  }

  @Handles(getCluster)
  get({ actor, params }: Call<typeof getCluster>): Promise<Reply<typeof getCluster>> {
    return this.views.get(actor, params.name);
  }

  @Handles(getClusterAdmission)
  admission({ actor, params }: Call<typeof getClusterAdmission>): Promise<Reply<typeof getClusterAdmission>> {
    return this.admissions.of(actor, params.name);
  }

  @Handles(addCluster)
  add({ actor, body }: Call<typeof addCluster>): Promise<Reply<typeof addCluster>> {
    return this.registry.add(actor, body);
  }

  @Handles(updateCluster)
  update({ actor, params, body }: Call<typeof updateCluster>): Promise<Reply<typeof updateCluster>> {
    return this.registry.update(actor, params, body);
  }

  @Handles(removeCluster)
  remove({ actor, params }: Call<typeof removeCluster>): Promise<Reply<typeof removeCluster>> {
    return this.registry.remove(actor, params.name);
  }

  @Handles(putSnapshot)
  upload({ actor, params, file }: Call<typeof putSnapshot>): Promise<Reply<typeof putSnapshot>> {
    return this.snapshots.put(actor, params.name, file);
  }

  @Handles(addSampleFleet)
  addSamples({ actor }: Call<typeof addSampleFleet>): Promise<Reply<typeof addSampleFleet>> {
    return this.snapshots.addSamples(actor);
  }

  @Handles(removeSampleFleet)
  removeSamples({ actor }: Call<typeof removeSampleFleet>): Promise<Reply<typeof removeSampleFleet>> {
    return this.snapshots.removeSamples(actor);
  }

  @Handles(inspectKubeconfig)
  inspect({ body }: Call<typeof inspectKubeconfig>): Reply<typeof inspectKubeconfig> {
    return this.tests.inspect(body.kubeconfig);
  }

  @Handles(testKubeconfig)
  testPasted({ body }: Call<typeof testKubeconfig>): Promise<Reply<typeof testKubeconfig>> {
    return this.tests.ofKubeconfig(body);
  }

  @Handles(testCluster)
  test({ actor, params }: Call<typeof testCluster>): Promise<Reply<typeof testCluster>> {
    return this.tests.ofCluster(actor, params.name);
  }

  @Handles(getRbacManifest)
  manifest({ params }: Call<typeof getRbacManifest>): Reply<typeof getRbacManifest> {
    return { yaml: rbacManifest(params.mode) };
  }
}
