import { code } from '../../core/text.js'
import { API_SERVER, CORE_MODULES, minorOfModule, RELEASED_WITH_KUBERNETES } from '../data/kubernetes-modules.js'
import { type GoMod, parseGoMod } from '../formats/go-mod.js'
import type { Change, RuleFinding } from '../rule.js'
import { codeList, release } from '../wording.js'

export const title = 'A Kubernetes library moved to another minor'
export const page = 'versions'

/** A Kubernetes module whose minor at the head is known. */
interface Module {
  readonly name: string
  readonly version: string
  readonly minor: number
  readonly line: number
  readonly isDirect: boolean
  /** Its minor at the base, if that is known. */
  readonly was: number | undefined
  /** The base did not require it. */
  readonly isNew: boolean
}

/** One go.mod. */
interface Manifest {
  readonly path: string
  readonly modules: readonly Module[]
  readonly oldest: number | undefined
  readonly servesApi: boolean
}

const UPDATE_DOCS = 'update the supported range that the project documents'

/** Kubernetes modules that outrun the oldest supported cluster, come apart, or merely move. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const present = change.files.filter(({ status }) => status !== 'removed')
  return (await change.versions(present, parseGoMod)).flatMap(({ path, base, head }) => {
    const manifest: Manifest = {
      path,
      modules: head ? knownModules(head, base) : [],
      oldest: change.clusters.oldest,
      servesApi: change.settings.servesApi ?? true,
    }
    const specific = [serverAhead(manifest), coreSplit(manifest)].filter((finding) => finding !== undefined)
    // A bump moves a dozen modules at once, and is worth saying only once.
    const general = specific.length === 0 ? (moved(manifest) ?? mixedIn(manifest)) : undefined
    return general ? [general] : specific
  })
}

function knownModules(head: GoMod, base: GoMod | undefined): Module[] {
  return Array.from(head.requirements).flatMap(([name, { version, line, isDirect }]): Module[] => {
    if (!RELEASED_WITH_KUBERNETES.has(name) || version === undefined) return []
    const [minor, before] = [minorOfModule(name, version), base?.requirements.get(name)]
    if (minor === undefined) return []
    const was = before?.version === undefined ? undefined : minorOfModule(name, before.version)
    return [{ name, version, minor, line, isDirect, was, isNew: !before }]
  })
}

function hasMoved({ was, minor }: Module): boolean {
  return was !== undefined && was !== minor
}

function serverAhead({ path, modules, oldest, servesApi }: Manifest): RuleFinding | undefined {
  const server = modules.find(({ name }) => name === API_SERVER)
  if (!server?.isDirect || !servesApi || oldest === undefined || server.minor <= oldest) return undefined
  const hasRisen = server.was !== undefined && server.minor > server.was
  if (!hasRisen && !server.isNew) return undefined
  return {
    key: [path, 'server', server.minor],
    // A server that is only now being written has no users to break.
    severity: hasRisen ? 'breaking' : 'notice',
    path,
    line: server.line,
    message:
      `${code(API_SERVER)} ${hasRisen ? 'rises to' : 'is added at'} ${code(server.version)}, which is Kubernetes ${release(server.minor)}, but the oldest supported cluster is ${release(oldest)}. ` +
      'An API server built on it may ask older clusters for APIs that they lack, and never become ready there.',
    advice:
      `Use ${code(`v0.${oldest}`)}, or raise \`compatibility.kubernetes.oldest\` to ${release(server.minor)} and ${UPDATE_DOCS}. ` +
      'If the project runs no aggregated API server, set `compatibility.servesApi: false`.',
  }
}

function coreSplit({ path, modules }: Manifest): RuleFinding | undefined {
  const core = modules.filter(({ name, was }) => CORE_MODULES.includes(name) && was !== undefined)
  const mover = core.find(hasMoved)
  const wasTogether = core.every(({ was }) => was === mover?.was)
  if (!mover || !wasTogether || core.every(({ minor }) => minor === mover.minor)) return undefined
  return {
    key: [path, 'core', ...core.map(({ name, minor }) => `${name} ${minor}`).sort()],
    severity: 'breaking',
    path,
    line: mover.line,
    message:
      `The core Kubernetes modules no longer share a minor: ${byMinor(core)}. ` +
      'They work only as a set, so this module and those that import it may fail to build or to talk to a cluster.',
    advice: `Move ${codeList(CORE_MODULES, 3)} to one minor together, and if it is a new one, ${UPDATE_DOCS}.`,
  }
}

function moved({ path, modules, oldest }: Manifest): RuleFinding | undefined {
  const movers = modules.filter(hasMoved)
  const [first] = movers
  if (first?.was === undefined) return undefined
  const alike = movers.filter(({ was, minor }) => was === first.was && minor === first.minor)
  const others = modules.filter(({ minor }) => minor !== first.minor)
  const mix = others.length > 0 ? `, beside ${byMinor(others)}` : ''
  const declare = ' Declare it in `compatibility.kubernetes`, with `oldest` and `newest`, to have it checked.'
  return {
    key: [path, 'moved', ...distinctMinors(movers)],
    severity: 'notice',
    path,
    line: first.line,
    message:
      `${names(alike)} ${alike.length === 1 ? 'moves' : 'move'} from Kubernetes ${release(first.was)} to ${release(first.minor)}${mix}. ` +
      'Users on other cluster versions are hurt if the code comes to need an API that their cluster lacks.',
    advice: `Test against the oldest and newest supported clusters, and if they change, ${UPDATE_DOCS}.${oldest === undefined ? declare : ''}`,
  }
}

/** A module that arrives at a minor of its own, without any other moving. */
function mixedIn({ path, modules }: Manifest): RuleFinding | undefined {
  const settled = modules.filter(({ isNew }) => !isNew)
  const usual = distinctMinors(settled.length > 0 ? settled : modules.slice(0, 1))
  const stray = modules.find(({ minor }) => !usual.includes(minor))
  if (!stray) return undefined
  return {
    key: [path, 'mixed', ...distinctMinors(modules)],
    severity: 'notice',
    path,
    line: stray.line,
    message:
      `${code(stray.name)} is added at Kubernetes ${release(stray.minor)}, beside ${byMinor(modules.filter(({ minor }) => minor !== stray.minor))}. ` +
      'Kubernetes does not test such a mix, so those who build or import this module may meet faults.',
    advice: `Use one minor for all of them, and if it is a new one, ${UPDATE_DOCS}.`,
  }
}

function distinctMinors(modules: readonly Module[]): number[] {
  return [...new Set(modules.map(({ minor }) => minor))].sort((a, b) => a - b)
}

/** "`a` and `b` at `1.28`; `c` at `1.29`". */
function byMinor(modules: readonly Module[]): string {
  const group = (minor: number): string => names(modules.filter((module) => module.minor === minor))
  return distinctMinors(modules)
    .map((minor) => `${group(minor)} at ${release(minor)}`)
    .join('; ')
}

function names(modules: readonly Module[]): string {
  return codeList(
    modules.map(({ name }) => name),
    3,
  )
}
