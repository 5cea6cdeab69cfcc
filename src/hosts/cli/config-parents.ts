import { extendsIn, followExtends } from '../../config/extends.js'
import { CONFIG_PATHS } from '../../config/paths.js'
import { systemClock } from '../../core/clock.js'
import { UsageError } from '../../core/errors.js'
import type { ConfigChain, ConfigText } from '../../core/repository.js'
import { Git } from '../../git/git.js'
import { Gateway } from '../../github/gateway.js'
import { fetchHolder, fetchProposedChain, readParent } from '../../github/read/config-parents.js'
import { type Environment, variable } from '../shared/environment.js'
import { createClient, parseRepository, userToken } from '../shared/repository.js'

/** What tells whose config a local file is. */
export interface ConfigOrigin {
  readonly env: Environment
  /** `OWNER/REPO`, where the user gave it. */
  readonly repository?: string | undefined
  /** A clone, or a directory that may be in one. */
  readonly clone: Git | string
}

/** Reads a local config's parents from GitHub, or else says what that would take. */
export async function fetchLocalChain(file: ConfigText, origin: ConfigOrigin): Promise<ConfigChain> {
  const { env } = origin
  const { owner, name = '' } = extendsIn(file) ?? {}
  const start = `${file.name} has "_extends: ${owner ? `${owner}/` : ''}${name}"`
  const token = userToken(env)
  if (!token) throw new UsageError(`${start}, which is on GitHub: set GITHUB_TOKEN (or GH_TOKEN) to read it`)
  const [client, gateway] = [createClient(token, env), new Gateway(0, systemClock)]
  const path = CONFIG_PATHS.find((usual) => file.name.replaceAll('\\', '/').endsWith(usual)) ?? file.name

  const child = origin.repository ?? (await remoteOf(origin.clone)) ?? variable(env, 'GITHUB_REPOSITORY')
  if (child !== undefined)
    return fetchProposedChain(gateway.connectTo(client, parseRepository(child)), { ...file, path })
  if (!owner) {
    throw new UsageError(`${start}, but no git remote says whose repository this is: set GITHUB_REPOSITORY=OWNER/REPO`)
  }
  // A repository that is not known may be public, and so may this command's output.
  const connection = gateway.connect(client)
  return followExtends({ ...file, path, repo: { owner, name: '' } }, async (parent) => {
    const found = await readParent(fetchHolder(connection, parent), parent, 'PUBLIC')
    return typeof found === 'string' ? `${found}. If this one is private, set GITHUB_REPOSITORY=OWNER/REPO` : found
  })
}

/** `https://host/OWNER/REPO.git`, `ssh://git@host/OWNER/REPO` or `git@host:OWNER/REPO`. */
const REMOTE_URL = /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]+:)([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/

/** In a fork's clone, `upstream` is the repository whose config counts. */
async function remoteOf(clone: Git | string): Promise<string | undefined> {
  const git = typeof clone === 'string' ? await Git.open(clone).catch(() => undefined) : clone
  const remotes = (await git?.records(['remote'])) ?? []
  const remote = remotes.length === 1 ? remotes[0] : ['upstream', 'origin'].find((usual) => remotes.includes(usual))
  return remote && REMOTE_URL.exec((await git?.lookUp(['config', '--get', `remote.${remote}.url`])) ?? '')?.[1]
}
