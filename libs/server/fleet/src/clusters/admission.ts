import { Injectable } from '@nestjs/common';
import { getClusterAdmission } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import {
  admissionPlugins,
  unseenAutoscaler,
  type AdmissionPlugin,
  type AdmissionSettings,
} from '@taintdeck/scheduling';
import { ClusterStates } from '../reading/cluster-states';
import { Fleet } from '../reading/fleet';

/** Every plugin, with null for one that is inferred. */
export function admissionChoices(settings: AdmissionSettings = {}): Record<AdmissionPlugin, boolean | null> {
  const choices = admissionPlugins.map((plugin) => [plugin, settings[plugin] ?? null]);
  return Object.fromEntries(choices) as Record<AdmissionPlugin, boolean | null>;
}

@Injectable()
export class ClusterAdmissions {
  constructor(
    private readonly fleet: Fleet,
    private readonly states: ClusterStates,
  ) {}

  /** Inferred from the whole cluster, and true of every namespace, so it names none. */
  @Handles(getClusterAdmission)
  async of({
    actor,
    params: { name },
  }: Call<typeof getClusterAdmission>): Promise<Reply<typeof getClusterAdmission>> {
    const state = await this.states.current(await this.fleet.cluster(actor, name));
    const { platform, plugins } = state.admission;
    return {
      platform,
      plugins: admissionPlugins.map((plugin) => ({ name: plugin, ...plugins[plugin] })),
      unseenAutoscaler: unseenAutoscaler(state),
    };
  }
}
