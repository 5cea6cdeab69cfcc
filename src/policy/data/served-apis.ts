// Source: the lifecycle markers of k8s.io/api, corrected where its release tags disagree. Removals after the newest
// release are as scheduled. Alphas are left out: clusters do not serve them by default, and their markers are not kept to.

/** One kind at one version, served from the minor `since` up to, but not including, `gone`. */
export interface ServedApi {
  readonly apiVersion: string
  readonly kind: string
  readonly since: number
  readonly gone?: number | undefined
  /** The `apiVersion` to move to. */
  readonly replacement?: string | undefined
}

type Version = readonly [apiVersion: string, since: number, gone?: number]

/** Kinds that share a history. Each version is replaced by the last, unless the row says that it goes in steps. */
type History = readonly [kinds: string, versions: readonly Version[], inSteps?: 'in steps']

/** A beta, and the `v1` that replaced it, if there is one yet. */
function beta(group: string, since: number, gone: number, stable?: number): Version[] {
  const first: Version = [`${group}/v1beta1`, since, gone]
  return stable === undefined ? [first] : [first, [`${group}/v1`, stable]]
}

const APPS: readonly Version[] = [
  ['apps/v1beta2', 8, 16],
  ['apps/v1', 9],
]
const FLOW = 'flowcontrol.apiserver.k8s.io'

// biome-ignore format: a row for each history
const HISTORIES: readonly History[] = [
  ['Deployment', [['extensions/v1beta1', 1, 16], ['apps/v1beta1', 6, 16], ...APPS]],
  ['DaemonSet', [['extensions/v1beta1', 1, 16], ...APPS]],
  ['ReplicaSet', [['extensions/v1beta1', 2, 16], ...APPS]],
  ['StatefulSet', [['apps/v1beta1', 5, 16], ...APPS]],
  ['ControllerRevision', [['apps/v1beta1', 7, 16], ...APPS]],
  ['CronJob', beta('batch', 8, 25, 21)],
  ['HorizontalPodAutoscaler', [['autoscaling/v2beta1', 8, 25], ['autoscaling/v2beta2', 12, 26], ['autoscaling/v2', 23]]],
  ['PodDisruptionBudget', beta('policy', 5, 25, 21)],
  ['PodSecurityPolicy', [['extensions/v1beta1', 2, 16], ['policy/v1beta1', 10, 25]]],
  ['NetworkPolicy', [['extensions/v1beta1', 3, 16], ['networking.k8s.io/v1', 7]]],
  ['Ingress', [['extensions/v1beta1', 1, 22], ...beta('networking.k8s.io', 14, 22, 19)]],
  ['IngressClass', beta('networking.k8s.io', 18, 22, 19)],
  ['IPAddress ServiceCIDR', beta('networking.k8s.io', 31, 37, 33)],
  ['MutatingWebhookConfiguration ValidatingWebhookConfiguration', beta('admissionregistration.k8s.io', 9, 22, 16)],
  ['ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding', beta('admissionregistration.k8s.io', 28, 34, 30)],
  ['MutatingAdmissionPolicy MutatingAdmissionPolicyBinding', beta('admissionregistration.k8s.io', 34, 40, 36)],
  ['CustomResourceDefinition', beta('apiextensions.k8s.io', 7, 22, 16)],
  ['APIService', beta('apiregistration.k8s.io', 7, 22, 10)],
  ['TokenReview', beta('authentication.k8s.io', 4, 22, 6)],
  ['SelfSubjectReview', beta('authentication.k8s.io', 27, 33, 28)],
  ['SubjectAccessReview LocalSubjectAccessReview SelfSubjectAccessReview', beta('authorization.k8s.io', 2, 22, 6)],
  ['SelfSubjectRulesReview', beta('authorization.k8s.io', 8, 22, 8)],
  ['CertificateSigningRequest', beta('certificates.k8s.io', 6, 22, 19)],
  ['ClusterTrustBundle', beta('certificates.k8s.io', 33, 40, 37)],
  ['PodCertificateRequest', beta('certificates.k8s.io', 35, 40, 37)],
  ['Lease', beta('coordination.k8s.io', 12, 22, 14)],
  ['LeaseCandidate', beta('coordination.k8s.io', 33, 39)],
  ['EndpointSlice', beta('discovery.k8s.io', 17, 25, 21)],
  ['Event', beta('events.k8s.io', 9, 25, 19)],
  ['FlowSchema PriorityLevelConfiguration', [[`${FLOW}/v1beta1`, 20, 26], [`${FLOW}/v1beta2`, 23, 29], [`${FLOW}/v1beta3`, 26, 32], [`${FLOW}/v1`, 29]], 'in steps'],
  ['RuntimeClass', beta('node.k8s.io', 14, 25, 20)],
  ['Role ClusterRole RoleBinding ClusterRoleBinding', beta('rbac.authorization.k8s.io', 6, 22, 8)],
  ['DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice', [['resource.k8s.io/v1beta1', 32, 38], ['resource.k8s.io/v1beta2', 33, 39], ['resource.k8s.io/v1', 34]]],
  ['DeviceTaintRule', [['resource.k8s.io/v1beta2', 36, 42], ['resource.k8s.io/v1', 37]]],
  ['PriorityClass', beta('scheduling.k8s.io', 11, 22, 14)],
  ['PodGroup Workload', beta('scheduling.k8s.io', 37, 43)],
  ['StorageClass', beta('storage.k8s.io', 4, 22, 6)],
  ['VolumeAttachment', beta('storage.k8s.io', 10, 22, 13)],
  ['CSINode', beta('storage.k8s.io', 14, 22, 17)],
  ['CSIDriver', beta('storage.k8s.io', 14, 22, 18)],
  ['CSIStorageCapacity', beta('storage.k8s.io', 21, 27, 24)],
  ['VolumeAttributesClass', beta('storage.k8s.io', 31, 37, 34)],
  ['StorageVersionMigration', beta('storagemigration.k8s.io', 35, 40, 37)],
]

/** Each kind's versions are in order, oldest first. */
export const SERVED_APIS: readonly ServedApi[] = HISTORIES.flatMap(([kinds, versions, inSteps]) =>
  kinds.split(' ').flatMap((kind) =>
    versions.map(([apiVersion, since, gone], index) => {
      const later = versions.slice(index + 1)
      return { apiVersion, kind, since, gone, replacement: later.at(inSteps ? 0 : -1)?.[0] }
    }),
  ),
)
