// Sources: the staging/ directory of kubernetes/kubernetes, and the compatibility matrix in client-go's README.

export const KUBERNETES = 'k8s.io/kubernetes'
export const API_SERVER = 'k8s.io/apiserver'
export const CLIENT = 'k8s.io/client-go'

/** These use each other's internals, and are tested only at one minor. */
export const CORE_MODULES: readonly string[] = ['k8s.io/api', 'k8s.io/apimachinery', CLIENT]

/** Cut with each Kubernetes release. The rest of k8s.io, such as klog and utils, is numbered on its own. */
export const RELEASED_WITH_KUBERNETES: ReadonlySet<string> = new Set([
  KUBERNETES,
  API_SERVER,
  ...CORE_MODULES,
  ...`apiextensions-apiserver cli-runtime cloud-provider cluster-bootstrap code-generator component-base
    component-helpers controller-manager cri-api cri-client csi-translation-lib dynamic-resource-allocation
    endpointslice externaljwt kms kube-aggregator kube-controller-manager kube-proxy kube-scheduler kubectl kubelet
    legacy-cloud-providers metrics mount-utils pod-security-admission sample-apiserver`
    .split(/\s+/)
    .map((name) => `k8s.io/${name}`),
])

/** From here on, `v0.N.P` is Kubernetes 1.N.P. */
const FIRST_ALIGNED_MINOR = 17

/** The Kubernetes minor that a version of such a module, or of its fork, was cut from, if the version tells. */
export function minorOfModule(module: string, version: string): number | undefined {
  const match = /^(?:v|kubernetes-)(\d{1,3})\.(\d{1,3})\.\d/.exec(version)
  if (!match) return undefined
  const [major, minor] = [Number(match[1]), Number(match[2])]
  if (module === KUBERNETES || version.startsWith('kubernetes-')) return major === 1 ? minor : undefined
  // client-go once had numbers of its own: v1.4 and v1.5 for those minors, then v2 for 1.5 up to v12 for 1.15.
  if (module === CLIENT && major === 1 && (minor === 4 || minor === 5)) return minor
  if (module === CLIENT && major >= 2 && major <= 12) return major + 3
  // Forks, such as those of k3s, tag the same code v1.N.P.
  return major <= 1 && minor >= FIRST_ALIGNED_MINOR ? minor : undefined
}
