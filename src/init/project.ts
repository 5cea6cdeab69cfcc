import { literalGlob } from '../core/glob.js'
import { CHART_FILES, parseChart } from '../policy/formats/chart.js'
import { parseGoMod } from '../policy/formats/go-mod.js'
import { rangeFloor } from '../policy/formats/version-range.js'
import { NOT_SHIPPED } from '../policy/scope.js'
import { kubernetesMinor } from '../policy/settings.js'
import { type Checkout, type InitNote, parseFile } from './checkout.js'

/** What a repository ships, as far as the compatibility settings care. */
export interface Project {
  readonly oldestCluster: string | undefined
  /** Undefined where no Go module uses Kubernetes, and so the answer decides nothing. */
  readonly servesApi: boolean | undefined
  readonly api: readonly string[]
  readonly docs: readonly string[]
}

const DOCS = /^(docs?|documentation|website|site|site-src)\//i
const TOOLING = /(^|\/)(hack|tools|scripts|examples?|samples?|demos?|contrib|dev|\.github|test[-_][^/]*)\//
const GO_TYPES = /^((?:.*\/)?apis?\/).*types\.go$/
const API_SERVICE = /^kind:\s*["']?APIService\b/m
const CRD = /^kind:\s*["']?CustomResourceDefinition\b/m

export function surveyProject(checkout: Checkout, notes: InitNote[]): Project {
  const shipped = checkout.paths.filter((path) => ![NOT_SHIPPED, TOOLING, DOCS].some((aside) => aside.test(path)))
  const named = (...names: readonly string[]): string[] =>
    shipped.filter((path) => names.includes(path.slice(path.lastIndexOf('/') + 1)))

  // Matched as text, since many manifests are templates.
  const manifests = shipped
    .filter((path) => /\.ya?ml$/.test(path))
    .map((path) =>
      parseFile(checkout, path, notes, (text) => ({
        path,
        isApiService: API_SERVICE.test(text),
        isCrd: CRD.test(text) && text.includes('openAPIV3Schema'),
      })),
    )
  const modules = named('go.mod').flatMap((path) => [
    ...(parseFile(checkout, path, notes, parseGoMod)?.requirements.keys() ?? []),
  ])
  const api = [
    ...shipped.flatMap((path) => GO_TYPES.exec(path)?.[1] ?? []).map((root) => `${literalGlob(root)}**/*types.go`),
    ...manifests.flatMap((manifest) => (manifest?.isCrd ? crdGlob(manifest.path) : [])),
    ...shipped.filter((path) => path.endsWith('.proto')).map(protoGlob),
  ]
  const docs = checkout.paths.flatMap((path) => DOCS.exec(path)?.[0].concat('**') ?? [])

  return {
    oldestCluster: oldestCluster(named(...CHART_FILES), checkout, notes),
    servesApi: modules.some((module) => module.startsWith('k8s.io/'))
      ? manifests.some((manifest) => manifest?.isApiService)
      : undefined,
    api: [...new Set(api)],
    docs: docs.length > 0 ? [...new Set(docs)] : checkout.paths.filter((path) => /^readme\.md$/i.test(path)),
  }
}

function crdGlob(path: string): string {
  const directory = /^(.*\/)?crds?\//.exec(path)?.[0]
  return directory ? `${literalGlob(directory)}**` : literalGlob(path)
}

function protoGlob(path: string): string {
  return path.includes('/') ? `${literalGlob(path.slice(0, path.indexOf('/')))}/**/*.proto` : '*.proto'
}

/** The lowest floor among the project's charts. One inside another is a dependency, with a floor of its own. */
function oldestCluster(charts: readonly string[], checkout: Checkout, notes: InitNote[]): string | undefined {
  const directories = charts.map((path) => path.slice(0, path.lastIndexOf('/') + 1))
  const [minor] = charts
    .filter((path) => !directories.some((directory) => path.startsWith(`${directory}charts/`)))
    .flatMap((path) => {
      const range = parseFile(checkout, path, notes, parseChart)?.kubeVersion
      const floor = range && rangeFloor(range.text)
      return (floor && kubernetesMinor(floor.join('.'))) || []
    })
    .sort((a, b) => a - b)
  return minor === undefined ? undefined : `1.${minor}`
}
