# A document for `taintdeck apply`. Each item has a name and the fields of its REST body.
# The lists of several files are joined. An unknown field is an error, since a misspelt scope would widen a grant.

# A field that you leave out stays as it is, and one that you write is replaced whole.
# The others are poolLabel, comparisonOperators, admission and admissionPolicy.
clusters:
  - name: prod-eu
    labels: { env: prod, region: eu }

# Members are not listed here. Pruning a group also drops its local members.
groups:
  - name: sre
    grants:
      - { role: editor, clusterSelector: env=prod }
      - { role: approver, clusterSelector: env=prod }

# Here and in the lists below, a field that you leave out goes back to its default.
approvalRules:
  - name: Production
    clusterSelector: env=prod

# Where an approval rule applies, an enforced rule waits for a second person. A document cannot approve it.
rules:
  - name: gpu-for-ml
    selector: pool=gpu
    carry: dedicated=ml:NoSchedule
    enforce: true

# A url or a secret is a reference: { env: NAME }, or { file: PATH } relative to this file. It is read where
# `apply` runs. `export` leaves both out, and a channel that exists keeps the ones that it has.
channels:
  - name: On-call
    kind: slack
    url: { env: SLACK_URL }
    clusters: [prod-*]
