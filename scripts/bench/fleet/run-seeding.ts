// Seeds the benchmark's clusters ahead of a run. The arguments are their numbers of nodes.
import { seed } from './seeded-plane';

for (const nodeCount of process.argv.slice(2)) await seed(Number(nodeCount));
