import type { ControlPlane, Taintdeck } from '@taintdeck/lab';
import { podsPath, protobuf, rawRead, watchedPaths } from './baselines';
import type { Figures } from './bench-context';
import { untilAllLive, vitalsOf, type Vitals } from './server-probe';
import { median, timed } from './timing';

/**
 * Alternates the raw read with a sync into an empty database. Leaves the last server running.
 * With no rounds it syncs once and leaves out the raw reads, which take minutes on a large cluster.
 */
export async function measureFirstSync(
  plane: ControlPlane,
  rounds: number,
  startServer: () => Promise<Taintdeck>,
): Promise<{ server: Taintdeck; figures: Figures }> {
  const [pods, raw, sync]: [number[], number[], number[]] = [[], [], []];
  const inProtobuf: number[] = [];
  const vitals: Vitals[] = [];
  if (rounds > 0) await rawRead(plane, watchedPaths);
  for (let round = 1; ; round++) {
    const server = await startServer();
    if (rounds > 0) {
      pods.push(await timed(() => rawRead(plane, [podsPath])));
      raw.push((pods.at(-1) ?? 0) + (await timed(() => rawRead(plane, watchedPaths.slice(1)))));
      inProtobuf.push(await timed(() => rawRead(plane, [podsPath], protobuf)));
    }
    await vitalsOf(server);
    let readAt = 0;
    const read = async (): Promise<void> => {
      if (Date.now() - readAt < 1000) return;
      readAt = Date.now();
      vitals.push(await vitalsOf(server));
    };
    sync.push(
      await timed(async () => {
        await server.call('POST', '/clusters', { name: 'bench', kubeconfig: plane.kubeconfigText });
        await untilAllLive(server, 1, read);
      }),
    );
    vitals.push(await vitalsOf(server));
    if (round < rounds) await server.stop();
    else {
      const figures = {
        rawPodsMs: median(pods),
        rawProtobufPodsMs: median(inProtobuf),
        rawAllMs: median(raw),
        syncMs: median(sync),
        syncStallMs: Math.max(...vitals.map(({ stallMs }) => stallMs)),
        syncPeakMiB: Math.max(...vitals.map(({ residentMiB }) => residentMiB)),
      };
      return { server, figures };
    }
  }
}
