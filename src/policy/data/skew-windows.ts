// Sources: kubernetes.io/releases/version-skew-policy, and the skew section of "Creating a cluster with kubeadm".
import type { Window } from '../skew/window.js'

export const API_SERVER = 'kube-apiserver'

/** In the order of an upgrade. */
export const KUBERNETES_COMPONENTS: readonly string[] = [
  'kubeadm',
  API_SERVER,
  'kube-controller-manager',
  'kube-scheduler',
  'cloud-controller-manager',
  'kubelet',
  'kube-proxy',
  'kubectl',
]

/** Of the rows for one pair of components, the last that applies is the one in force. */
export const KUBERNETES_WINDOWS: readonly Window[] = [
  { name: API_SERVER, against: API_SERVER, older: 1 },

  { name: 'kube-controller-manager', against: API_SERVER, older: 1 },
  { name: 'kube-scheduler', against: API_SERVER, older: 1 },
  { name: 'cloud-controller-manager', against: API_SERVER, older: 1 },

  { name: 'kubelet', against: API_SERVER, older: 2 },
  { name: 'kubelet', against: API_SERVER, older: 3, sinceCluster: 28, sinceOwn: 25 },

  { name: 'kube-proxy', against: API_SERVER, older: 2 },
  { name: 'kube-proxy', against: API_SERVER, older: 3, sinceCluster: 28, sinceOwn: 25 },
  { name: 'kube-proxy', against: 'kubelet', isPerNode: true },
  { name: 'kube-proxy', against: 'kubelet', isPerNode: true, older: 2, newer: 2, sinceCluster: 28 },
  { name: 'kube-proxy', against: 'kubelet', isPerNode: true, older: 3, newer: 3, sinceCluster: 28, sinceOwn: 25 },

  { name: 'kubectl', against: API_SERVER, older: 1, newer: 1 },

  { name: 'kubeadm', against: API_SERVER, newer: 1 },
  { name: 'kubeadm', against: 'kube-controller-manager', newer: 1 },
  { name: 'kubeadm', against: 'kube-scheduler', newer: 1 },
  { name: 'kubeadm', against: 'kubelet', newer: 1 },
  { name: 'kubeadm', against: 'kubelet', newer: 3, sinceOwn: 29 },
]
