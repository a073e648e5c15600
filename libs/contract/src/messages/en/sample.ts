export const sample = {
  cluster_is_sample:
    '{name} is a made-up sample with no cluster behind it, so you can preview a change but not apply it. To apply one, connect a cluster, or run "npm run demo" for a local one.',
  plan_is_sample:
    'This plan is made up: it belongs to the sample fleet, so nobody can approve, apply or change it. To try a plan of your own, connect a cluster, or run "npm run demo" for a local one.',
  sample_not_exported:
    'The history of the sample fleet is made up, so it is never exported. Choose a real cluster.',
};
