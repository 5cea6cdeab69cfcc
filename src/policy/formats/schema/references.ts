import { posix } from 'node:path'
import { unescape } from 'node:querystring'
import { scalarAt, type YamlNode } from '../yaml.js'
import { type Located, textOf } from './located.js'

/** Each round of files may cost a request. */
export const MAX_ROUNDS = 20
export const MAX_FILES = 2000

/** Mappings whose keys are names, so that `example` or `x-id` there is no keyword. */
const NAMED = /^(properties|schemas|definitions|\$defs|parameters|headers|responses|requestBodies|webhooks)$/
/** Keywords whose values are data, in which `$ref` means nothing. */
const DATA = /^(examples?|default|enum|const|x-(?!webhooks$).*)$/

type Load = (path: string) => Promise<YamlNode | undefined>

/** Where each `$ref` of a document leads, in its own file and in the others that it reaches. */
export class References {
  /** The paths that it asked for, and its own. */
  readonly files = new Map<string, YamlNode | undefined>()
  /** The references that lead nowhere: the first of each spelling in each file. */
  readonly broken = new Map<string, Located>()
  /** It refers to more files, or through more of them, than are read. */
  isPastLimit = false
  readonly #targets = new Map<string, Located | undefined>()
  readonly #walked = new Set<YamlNode>()

  static async of(root: Located, load: Load): Promise<References> {
    const references = new References()
    references.files.set(root.path, root.node)
    let waiting = references.#explore([root])
    for (let round = 1; waiting.length > 0; round++) {
      const paths = [...new Set(waiting.flatMap((reference) => fileOf(reference) ?? []))]
      const isPermitted = round <= MAX_ROUNDS && references.files.size + paths.length <= MAX_FILES
      references.isPastLimit ||= !isPermitted
      const roots = isPermitted ? await Promise.all(paths.map(load)) : []
      for (const [index, path] of paths.entries()) references.files.set(path, roots[index])
      waiting = references.#explore(waiting.flatMap((reference) => references.#reach(reference) ?? []))
    }
    return references
  }

  /** The target, named after the last step of the reference. */
  follow(reference: Located): Located | undefined {
    const key = keyOf(reference)
    if (!this.#targets.has(key)) this.#targets.set(key, this.#find(reference))
    return this.#targets.get(key)
  }

  #reach(reference: Located): Located | undefined {
    const target = this.follow(reference)
    if (!target && !this.broken.has(keyOf(reference))) this.broken.set(keyOf(reference), reference)
    return target
  }

  /** Walks all that can be reached without another file, and returns the references that need one. */
  #explore(starts: readonly Located[]): Located[] {
    const waiting: Located[] = []
    const pending = starts.map(({ node, path }) => ({ node, path, holdsNames: false }))
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { node, path, holdsNames } = next
      if (node.kind === 'scalar' || this.#walked.has(node)) continue
      this.#walked.add(node)
      if (node.kind === 'list') {
        for (const item of node.items) pending.push({ node: item, path, holdsNames: false })
        continue
      }
      for (const [key, { value }] of node.entries) {
        if (value.kind === 'scalar' || (!holdsNames && DATA.test(key))) continue
        pending.push({ node: value, path, holdsNames: !holdsNames && NAMED.test(key) })
      }
      const text = scalarAt(node, '$ref')
      if (!text) continue
      const reference = { node: text, path, line: text.line, name: '' }
      const file = fileOf(reference)
      if (file !== undefined && !this.files.has(file)) waiting.push(reference)
      else {
        const target = this.#reach(reference)
        if (target) pending.push({ node: target.node, path: target.path, holdsNames: false })
      }
    }
    return waiting
  }

  #find(reference: Located): Located | undefined {
    const path = fileOf(reference)
    let node = path === undefined ? undefined : this.files.get(path)
    const [anchor, ...steps] = unescape(textOf(reference)?.split('#')[1] ?? '').split('/')
    if (path === undefined || !node || anchor) return undefined
    const keys = steps.filter((step) => step !== '').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    let { line } = node
    for (const key of keys) {
      const entry: { line: number; value: YamlNode } | undefined =
        node.kind === 'map' ? node.entries.get(key) : undefined
      node = node.kind === 'list' ? node.items[Number(key)] : entry?.value
      if (!node) return undefined
      line = entry?.line ?? node.line
    }
    // `#/components/schemas/Pet/properties/id` is `Pet.id`, and `pet.yaml` is `pet`.
    const own = keys.slice(keys[0] === 'components' ? 2 : Number(NAMED.test(keys[0] ?? '')))
    const name = own.filter((key) => key !== 'properties').join('.') || posix.parse(path).name
    return { node, path, line, name }
  }
}

function keyOf(reference: Located): string {
  return `${reference.path}\0${textOf(reference)}`
}

/** The file that a reference names. Undefined for a URL, or a path that leaves the repository. */
export function fileOf(reference: Located): string | undefined {
  const [file = ''] = (textOf(reference) ?? '').split('#')
  if (file === '') return reference.path
  const path = posix.join(posix.dirname(reference.path), unescape(file))
  return /^([a-z][a-z\d+.-]*:|\/)/i.test(file) || /^\.\.(\/|$)/.test(path) ? undefined : path
}
