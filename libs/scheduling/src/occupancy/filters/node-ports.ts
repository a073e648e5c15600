import type { HostPort, PodRecord } from '../../model';
import { reason } from '../../reason';
import type { Check } from '../check';
import type { IncomingPod } from '../incoming-pod';
import type { Occupancy } from '../occupancy';

const anyAddress = '0.0.0.0';

export function nodePorts({ constraints: { hostPorts = [] } }: IncomingPod, occupancy: Occupancy): Check[] {
  return hostPorts.map((wanted) => ({
    filter: 'NodePorts',
    reason: reason('unfit_host_port', { port: `${wanted.port}/${wanted.protocol}` }),
    passes: (node) => !occupancy.loadOn(node).residents.some((resident) => holdsPort(resident, wanted)),
  }));
}

export function holdsPort({ spec }: PodRecord, wanted: HostPort): boolean {
  const clashes = ({ port, protocol, ip }: HostPort): boolean =>
    port === wanted.port &&
    protocol === wanted.protocol &&
    (ip === wanted.ip || [ip, wanted.ip].includes(anyAddress));
  return spec.constraints?.hostPorts?.some(clashes) ?? false;
}
