import { Refusal } from '../connection/failures';
import type { Call, Transport } from '../connection/transport';
import { fields, text } from '../records/fields';

/** The UID of kube-system, which lasts as long as the cluster. Null when it is forbidden or absent. */
export async function readFingerprint(
  transport: Transport,
  call: Omit<Call, 'path'> = {},
): Promise<string | null> {
  try {
    const namespace = await transport.json({ ...call, path: '/api/v1/namespaces/kube-system' });
    const uid = text(fields(namespace.metadata).uid);
    if (uid === null) throw transport.notKubernetes();
    return uid;
  } catch (error) {
    if (error instanceof Refusal && error.fromKubernetes && (error.status === 403 || error.status === 404)) {
      return null;
    }
    throw error;
  }
}
