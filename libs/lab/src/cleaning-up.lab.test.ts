import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import pg from 'pg';
import { isFree } from './free-port';
import {
  eventually,
  node,
  startControlPlane,
  startPostgres,
  startTaintdeck,
  temporaryDirectory,
} from './index';

describe('the lab', () => {
  it('leaves no server and no file behind when the tests are killed', async () => {
    const outfile = join(temporaryDirectory(), 'tests.mjs');
    const contents = `
      import { startControlPlane, startPostgres } from './index';
      const [plane, postgres] = await Promise.all([startControlPlane({ controllers: false }), startPostgres()]);
      console.log(JSON.stringify({ ports: [plane.port, postgres.port], directory: plane.directory }));
      setInterval(() => {}, 1000);`;
    const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
    await build({
      stdin,
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      external: ['playwright-core'],
    });
    const tests = spawn(process.execPath, [outfile], { stdio: ['ignore', 'pipe', 'inherit'] });
    const { ports, directory } = JSON.parse(await once(tests.stdout, 'data'));
    const whileRunning = await Promise.all(ports.map(isFree));

    tests.kill('SIGKILL');
    expect(whileRunning).toEqual([false, false]);
    await eventually(async () => expect(await Promise.all(ports.map(isFree))).toEqual([true, true]));
    await eventually(() => !existsSync(directory));
  });

  it('names the signal that killed a starting server', async () => {
    const program = join(temporaryDirectory(), 'killed.mjs');
    writeFileSync(program, `process.kill(process.pid, 'SIGKILL')`);
    await expect(startTaintdeck({ program })).rejects.toThrow('exited with SIGKILL');
  });

  it('resumes a control plane from its directory', async () => {
    const options = { controllers: false, directory: temporaryDirectory() };
    const first = await startControlPlane(options);
    const { metadata } = await first.create(node('kept'));
    await first.stop();

    const second = await startControlPlane(options);
    const resumed = await second.get('/api/v1/nodes/kept').finally(second.stop);
    expect(resumed.metadata.uid).toBe(metadata.uid);
  });

  it("keeps Postgres' data through a restart", async () => {
    const postgres = await startPostgres();
    const url = await postgres.createDatabase();
    const query = async (sql) => {
      const client = new pg.Client(url);
      await client.connect();
      return (await client.query(sql).finally(() => client.end())).rows;
    };
    await query('CREATE TABLE kept AS SELECT 1 AS one');
    await postgres.restart();
    expect(await query('TABLE kept').finally(postgres.dispose)).toEqual([{ one: 1 }]);
  });
});
