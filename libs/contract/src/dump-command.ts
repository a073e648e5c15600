/** Pools have a line of their own, because kubectl prints nothing if a cluster lacks one of the kinds named. */
export const dumpCommand = [
  'kubectl get nodes,pods,deploy,sts,ds,rs,cj,job,pdb,runtimeclass,ns,priorityclass,pvc,pv,sc,csinode,csidriver,volumeattachment -A -o json > cluster.json',
  '# With Karpenter, also:',
  'kubectl get nodepools.karpenter.sh -o json >> cluster.json',
].join('\n');
