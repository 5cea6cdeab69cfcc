import { fullName, type Repo } from '../core/item.js'
import type { ConfigChain, ConfigText, ParentName } from '../core/repository.js'
import { FormatError } from '../policy/formats/format-error.js'
import { parseYaml, scalarAt } from '../policy/formats/yaml.js'
import { isConfigPath, isExtendablePath } from './paths.js'
import { text } from './values.js'

export const MAX_CONFIG_BYTES = 256 * 1024
/** The first file counts. */
const MAX_CHAIN = 5

const PARENT = /^(?:([\w-]{1,39})\/)?(?!\.\.?(?::|$))([\w.-]{1,100})(?::((?:[\w.-]+\/){0,20}[\w.-]+))?$/

export const extendsKey = text
  .superRefine((value, context) => {
    const message = whyMalformed(value)
    if (message) context.addIssue({ code: 'custom', message })
  })
  .optional()
  .describe(
    'A config to build on: `REPO`, `OWNER/REPO`, or either with `:PATH`. Mappings merge, and any other value replaces the inherited one.',
  )

function whyMalformed(value: string): string | undefined {
  const [whole, , , path] = PARENT.exec(value) ?? []
  if (!whole || path?.split('/').some((part) => /^\.\.?$/.test(part))) {
    return 'must be REPO, OWNER/REPO or either with :PATH, such as .github or acme/policy:plimsoll/go.yml'
  }
  if (path === undefined || isExtendablePath(path)) return undefined
  return 'must name a YAML file that has "plimsoll" in its path, and is no workflow'
}

/** What the file's `_extends` says, if it is well formed. Whatever is wrong with the file, validation reports. */
export function extendsIn({ text, bytes }: ConfigText): (Partial<Repo> & { name: string; path?: string }) | undefined {
  if (bytes > MAX_CONFIG_BYTES || !text?.includes('_extends')) return undefined
  try {
    const value = scalarAt(parseYaml(text)[0], '_extends')?.text.trim() ?? ''
    const [, owner, name, path] = PARENT.exec(value) ?? []
    return name === undefined || whyMalformed(value) ? undefined : { owner, name, path }
  } catch (error) {
    if (error instanceof FormatError) return undefined
    throw error
  }
}

/** A file, and the repository and path that it is at. */
export interface PlacedConfig extends ConfigText {
  readonly repo: Repo
  readonly path: string
}

/** Resolves with the parent, or with why it cannot be used, in words that follow its name. */
export type ParentReader = (parent: ParentName) => Promise<PlacedConfig | string>

export async function followExtends(first: PlacedConfig, read: ParentReader): Promise<ConfigChain> {
  const files = [first]
  const shown = (last: string): string => [...files.map(placeOf), last].join(' → ')
  for (let child = first; ; ) {
    const named = extendsIn(child)
    if (!named) return { files }
    // A parent means the same whoever extends it, so a bare name is of its own owner.
    const parent = { repo: { owner: named.owner ?? child.repo.owner, name: named.name }, path: named.path }
    const written = [fullName(parent.repo), ...(parent.path ? [parent.path] : [])].join(':')
    const found = await read(parent)
    if (typeof found === 'string') return { files, broken: `names ${written}, ${found}` }
    if (files.some((file) => isSameFile(file, found))) {
      return { files, broken: `makes a cycle: ${shown(placeOf(found))}` }
    }
    if (files.length === MAX_CHAIN) {
      return { files, broken: `makes a chain of over ${MAX_CHAIN} files: ${shown(placeOf(found))}` }
    }
    files.push((child = found))
  }
}

function isSameFile(a: PlacedConfig, b: PlacedConfig): boolean {
  return a.path === b.path && fullName(a.repo).toLowerCase() === fullName(b.repo).toLowerCase()
}

/** As `_extends` would name it. */
function placeOf({ repo, path, name }: PlacedConfig): string {
  if (!repo.name) return name
  return isConfigPath(path) ? fullName(repo) : `${fullName(repo)}:${path}`
}
