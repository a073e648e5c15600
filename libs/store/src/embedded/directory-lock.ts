import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';

/**
 * Holds the working directory by listening on a socket in it, which the kernel closes however the process ends.
 * Each contender listens first and looks for others second, so two can both lose but never both win.
 * The paths are relative because a socket's path may have only about 100 bytes.
 */
export async function lockWorkingDirectory(): Promise<boolean> {
  await mkdir('locks', { recursive: true });
  const own = randomBytes(8).toString('hex');
  const server = createServer((socket) => socket.destroy()).listen(join('locks', own));
  await once(server, 'listening');
  for (const other of await readdir('locks')) {
    if (other === own) continue;
    if (await isListening(join('locks', other))) {
      server.close();
      return false;
    }
    await rm(join('locks', other), { force: true });
  }
  return true;
}

function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'),
    );
  });
}
