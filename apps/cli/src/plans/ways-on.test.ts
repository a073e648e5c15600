import { execFileSync } from 'node:child_process';
import { nodeCommand } from './ways-on';

it.each(['prod', 'prod eu', "ana's $(echo lab); x"])(
  'a printed command keeps the cluster %s as one word',
  (name) => {
    const command = nodeCommand('release', { id: 'p', clusters: [name, 'us'] }, name, 'n1');
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${command}`], { encoding: 'utf8' });
    expect(words.trimEnd().split('\n').slice(-3)).toEqual(['n1', '--cluster', name]);
  },
);
