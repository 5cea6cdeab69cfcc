// Source: the lifecycle markers of k8s.io/api, corrected where its release tags disagree. Removals after the newest
// release are as scheduled. Alphas do not keep to their markers, so they go by each release's OpenAPI document, and join
// only once they are gone. kubeadm's versions are those of `validateSupportedVersion` in its source.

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
export const KUBEADM = 'kubeadm.k8s.io'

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
  ['InitConfiguration ClusterConfiguration JoinConfiguration', [[`${KUBEADM}/v1alpha3`, 12, 14], [`${KUBEADM}/v1beta1`, 13, 22], [`${KUBEADM}/v1beta2`, 15, 27], [`${KUBEADM}/v1beta3`, 22, 37], [`${KUBEADM}/v1beta4`, 31]], 'in steps'],
  ['ResetConfiguration UpgradeConfiguration', [[`${KUBEADM}/v1beta4`, 31]]],
]

// biome-ignore format: a row for each span
const REMOVED_ALPHAS: readonly (readonly [kinds: string, ...Version])[] = [
  ['ExternalAdmissionHookConfiguration', 'admissionregistration.k8s.io/v1alpha1', 7, 9],
  ['InitializerConfiguration', 'admissionregistration.k8s.io/v1alpha1', 7, 14],
  ['ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding', 'admissionregistration.k8s.io/v1alpha1', 26, 32],
  ['AuditSink', 'auditregistration.k8s.io/v1alpha1', 13, 19],
  ['SelfSubjectReview', 'authentication.k8s.io/v1alpha1', 26, 32],
  ['HorizontalPodAutoscaler', 'autoscaling/v2alpha1', 6, 8],
  ['CronJob', 'batch/v2alpha1', 5, 21],
  ['ScheduledJob', 'batch/v2alpha1', 4, 8],
  ['CertificateSigningRequest', 'certificates.k8s.io/v1alpha1', 4, 6],
  ['PodCertificateRequest', 'certificates.k8s.io/v1alpha1', 34, 35],
  ['LeaseCandidate', 'coordination.k8s.io/v1alpha1', 31, 32],
  // The documents list it for 1.16 alone, but its types stayed until 1.21.
  ['EndpointSlice', 'discovery.k8s.io/v1alpha1', 16, 21],
  ['FlowSchema PriorityLevelConfiguration', `${FLOW}/v1alpha1`, 17, 21],
  ['ClusterCIDR', 'networking.k8s.io/v1alpha1', 25, 29],
  ['IPAddress', 'networking.k8s.io/v1alpha1', 27, 31],
  ['ServiceCIDR', 'networking.k8s.io/v1alpha1', 29, 31],
  ['RuntimeClass', 'node.k8s.io/v1alpha1', 14, 24],
  ['Role ClusterRole RoleBinding ClusterRoleBinding', 'rbac.authorization.k8s.io/v1alpha1', 3, 23],
  ['PodScheduling ResourceClaim ResourceClaimTemplate ResourceClass', 'resource.k8s.io/v1alpha1', 26, 27],
  ['PodSchedulingContext ResourceClaim ResourceClaimTemplate ResourceClass', 'resource.k8s.io/v1alpha2', 27, 31],
  ['ResourceClaimParameters ResourceClassParameters ResourceSlice', 'resource.k8s.io/v1alpha2', 30, 31],
  ['PodSchedulingContext', 'resource.k8s.io/v1alpha3', 31, 32],
  ['DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice', 'resource.k8s.io/v1alpha3', 31, 34],
  ['PriorityClass', 'scheduling.k8s.io/v1alpha1', 8, 23],
  ['Workload', 'scheduling.k8s.io/v1alpha1', 35, 36],
  ['PodGroup Workload', 'scheduling.k8s.io/v1alpha2', 36, 37],
  ['PodPreset', 'settings.k8s.io/v1alpha1', 6, 20],
  ['VolumeAttachment', 'storage.k8s.io/v1alpha1', 9, 23],
  ['CSIStorageCapacity', 'storage.k8s.io/v1alpha1', 19, 24],
  ['VolumeAttributesClass', 'storage.k8s.io/v1alpha1', 29, 35],
  ['StorageVersionMigration', 'storagemigration.k8s.io/v1alpha1', 30, 35],
  ['MasterConfiguration NodeConfiguration', `${KUBEADM}/v1alpha1`, 5, 12],
  ['MasterConfiguration NodeConfiguration', `${KUBEADM}/v1alpha2`, 11, 13],
]

const SUCCESSIONS: readonly ServedApi[] = HISTORIES.flatMap(([kinds, versions, inSteps]) =>
  kinds.split(' ').flatMap((kind) =>
    versions.map(([apiVersion, since, gone], index) => {
      const later = versions.slice(index + 1)
      return { apiVersion, kind, since, gone, replacement: later.at(inSteps ? 0 : -1)?.[0] }
    }),
  ),
)

/** Each kind's versions are in order, oldest first. */
export const SERVED_APIS: readonly ServedApi[] = [
  ...REMOVED_ALPHAS.flatMap(([kinds, apiVersion, since, gone]) =>
    kinds.split(' ').map((kind) => {
      const replacement = SUCCESSIONS.findLast((other) => other.kind === kind)?.apiVersion
      return { apiVersion, kind, since, gone, replacement }
    }),
  ),
  ...SUCCESSIONS,
]
