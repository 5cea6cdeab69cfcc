import { IS_LINK } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { SERVED_APIS, type ServedApi } from '../../data/served-apis.js'
import { CHART_FILES, parseChart } from '../../formats/chart.js'
import { isTemplated } from '../../formats/helm.js'
import { type ManifestObject, parseManifest } from '../../formats/manifest.js'
import { rangeFloor } from '../../formats/version-range.js'
import type { Change, RuleFinding, Versions } from '../../rule.js'
import { type ApiSupport, type Supported, supportOf } from './support.js'

export const title = 'A manifest uses an API that some clusters do not serve'
export const page = 'manifests'

type Manifest = Versions<readonly ManifestObject[]>

/** An API that is a problem for one file's clusters. */
interface UnservedApi {
  readonly api: ServedApi
  readonly support: ApiSupport
}

interface Adoption {
  readonly path: string
  readonly object: ManifestObject
  readonly support: ApiSupport
}

/** Manifests and templates that take up an API which a supported cluster does not serve, or soon will not. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const present = change.files.filter(({ status }) => status !== 'removed')
  const ranges = new Map<string, Promise<Supported>>()
  const unservedApis = new Map(
    await Promise.all(present.map(async ({ path }) => [path, await unservedIn(path, change, ranges)] as const)),
  )
  const unserved = new Set([...unservedApis.values()].flat().map(({ api }) => api))
  if (unserved.size === 0) return []

  // A file that used to name such an API is compared too, since an object may only have moved from it.
  const needed = change.files.map(async (file) => {
    const base =
      file.status === 'added' ? null : await change.peek({ side: 'base', path: file.previousPath ?? file.path })
    const wasUser = typeof base === 'string' && mentionedIn(base).some((api) => unserved.has(api))
    return wasUser || unservedApis.get(file.path)?.length ? [file] : []
  })
  const manifests = await change.versions((await Promise.all(needed)).flat(), (text) =>
    mentionedIn(text).length > 0 ? parseManifest(text) : [],
  )
  const hasMoved = moveTest(manifests)
  const adoptions = manifests.flatMap(({ path, base = [], head = [] }) =>
    (unservedApis.get(path) ?? []).flatMap(({ api, support }): Adoption[] => {
      const usesApi = ({ apiVersion, kind }: ManifestObject): boolean =>
        apiVersion === api.apiVersion && kind === api.kind
      const object = base.some(usesApi) ? undefined : head.find((object) => usesApi(object) && !hasMoved(object))
      return object ? [{ path, object, support }] : []
    }),
  )
  return findings(adoptions)
}

/** Goes by the words alone, so that a file which cannot be a problem is never parsed, and never skipped for that. */
async function unservedIn(
  path: string,
  change: Change,
  ranges: Map<string, Promise<Supported>>,
): Promise<UnservedApi[]> {
  const content = await change.peek({ side: 'head', path })
  // JSON or a lock file that is too large to read is data, and a link's target is judged where it lies.
  if (typeof content !== 'string' && (/\.json$|[.-]lock\.ya?ml$/i.test(path) || content?.unreadable === IS_LINK))
    return []
  const reading = await change.read({ side: 'head', path }, mentionedIn)
  if (reading === 'skipped' || !reading.parsed?.length) return []
  const chart = /^(|.*?\/)(?:templates|crds)\//s.exec(path)?.[1]
  let range: Supported = change.clusters
  if (chart !== undefined && range.oldest === undefined) {
    const ofChart = ranges.get(chart) ?? chartRange(chart, change)
    ranges.set(chart, ofChart)
    range = await ofChart
  }
  return reading.parsed.flatMap((api) => {
    const support = supportOf(api, range)
    return support ? [{ api, support }] : []
  })
}

function mentionedIn(text: string): ServedApi[] {
  if (!text.includes('apiVersion')) return []
  const versions = new Set(text.match(/(?<![\w.-])[\w.-]+\/v\d\w*/g))
  return SERVED_APIS.filter(({ apiVersion, kind }) => versions.has(apiVersion) && text.includes(kind))
}

async function chartRange(directory: string, change: Change): Promise<Supported> {
  const readings = await Promise.all(
    CHART_FILES.map((name) => change.read({ side: 'head', path: directory + name }, parseChart)),
  )
  const stated = readings
    .map((reading) => (reading === 'skipped' ? undefined : reading.parsed?.kubeVersion))
    .find(Boolean)
  const floor = stated && rangeFloor(stated.text)
  return floor?.[0] === 1 ? { ...change.clusters, oldest: floor[1], isFromChart: true } : change.clusters
}

/** Tells whether an object left another file. A name that is templated or absent may be any. */
function moveTest(manifests: readonly Manifest[]): (object: ManifestObject) => boolean {
  const typeOf = ({ apiVersion, kind }: ManifestObject): string => `${apiVersion} ${kind}`
  const nameOf = ({ name }: ManifestObject): string =>
    name === undefined || isTemplated(name) || name.includes('{{') ? '' : name
  const identity = (object: ManifestObject): string => `${typeOf(object)} ${nameOf(object)}`
  const departed = manifests.flatMap(({ base = [], head = [] }) => {
    const staying = new Map<string, number>()
    for (const id of head.map(identity)) staying.set(id, (staying.get(id) ?? 0) + 1)
    return base.filter((object) => {
      const left = staying.get(identity(object)) ?? 0
      staying.set(identity(object), left - 1)
      return left <= 0
    })
  })
  const [types, identities] = [new Set(departed.map(typeOf)), new Set(departed.map(identity))]
  return (object) =>
    nameOf(object) === ''
      ? types.has(typeOf(object))
      : identities.has(identity(object)) || identities.has(`${typeOf(object)} `)
}

/** Copies of one object make one finding, and all the notices about one API make one. */
function findings(adoptions: readonly Adoption[]): RuleFinding[] {
  return adoptions.map(({ path, object: { apiVersion, kind, name = '', line }, support }) => ({
    key: support.severity === 'breaking' ? [apiVersion, kind, name] : [apiVersion, kind],
    severity: support.severity,
    path,
    line,
    message: `This ${code(kind)} adopts ${code(apiVersion)}, ${support.reason}`,
    advice: support.advice,
  }))
}
