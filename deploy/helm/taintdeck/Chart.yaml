apiVersion: v2
name: taintdeck
description: See, explain and safely change Kubernetes taints and tolerations across many clusters.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.29.0-0'
