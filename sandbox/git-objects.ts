import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { deflateSync } from 'node:zlib'

/** Contents by path; null deletes the file. */
export type Files = Readonly<Record<string, string | Buffer | { readonly executable: string } | null>>

export interface TreeEntry {
  readonly mode: number
  readonly oid: string
}

type Tree = ReadonlyMap<string, TreeEntry>

const MODES = { tree: 0o40000, file: 0o100644, executable: 0o100755 }

/** A repository's blobs and trees, written as git's loose objects. Git is asked only for those that it wrote itself. */
export class GitObjects {
  readonly #blobs = new Map<string, Buffer>()
  readonly #trees = new Map<string, Tree>()

  constructor(
    private readonly directory: string,
    private readonly git: (args: string[]) => Buffer | undefined,
  ) {}

  write(type: 'blob' | 'tree' | 'commit', body: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${body.length}\0`), body])
    const oid = createHash('sha1').update(object).digest('hex')
    if (this.#blobs.has(oid) || this.#trees.has(oid)) return oid
    const folder = join(this.directory, oid.slice(0, 2))
    mkdirSync(folder, { recursive: true })
    try {
      writeFileSync(join(folder, oid.slice(2)), deflateSync(object, { level: 1 }), { flag: 'wx' })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
    if (type === 'blob') this.#blobs.set(oid, body)
    return oid
  }

  blob(oid: string): Buffer | undefined {
    const blob = this.#blobs.get(oid) ?? this.git(['cat-file', 'blob', '--end-of-options', oid])
    if (blob) this.#blobs.set(oid, blob)
    return blob
  }

  entry(tree: string, path: string): TreeEntry | undefined {
    let entry: TreeEntry | undefined = { mode: MODES.tree, oid: tree }
    for (const name of path.split('/')) entry = entry?.mode === MODES.tree ? this.#tree(entry.oid).get(name) : undefined
    return entry
  }

  /** Writes the tree that results from laying the files over `base`. */
  writeTree(base: string | undefined, files: Files): string {
    const entries = new Map(base ? this.#tree(base) : [])
    const folders = new Map<string, [string, Files[string]][]>()
    for (const [path, content] of Object.entries(files)) {
      const [name = '', rest] = path.split(/\/(.*)/s)
      if (rest !== undefined)
        folders
          .set(name, folders.get(name) ?? [])
          .get(name)
          ?.push([rest, content])
      else if (content === null) entries.delete(name)
      else {
        const isPlain = typeof content === 'string' || Buffer.isBuffer(content)
        const oid = this.write('blob', Buffer.from(isPlain ? content : content.executable))
        entries.set(name, { mode: isPlain ? MODES.file : MODES.executable, oid })
      }
    }
    for (const [name, inside] of folders) {
      const old = entries.get(name)
      const oldTree = old?.mode === MODES.tree ? old.oid : undefined
      const oid = this.writeTree(oldTree, Object.fromEntries(inside))
      if (this.#tree(oid).size > 0) entries.set(name, { mode: MODES.tree, oid })
      else if (oldTree) entries.delete(name)
    }
    return this.#store(entries)
  }

  /** The merge of two trees, if no entry at the top was changed in both. Anything else is left to git. */
  mergeDisjoint(base: string, ours: string, theirs: string): string | undefined {
    const [before, after, merged] = [this.#tree(base), this.#tree(theirs), new Map(this.#tree(ours))]
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const entry = after.get(name)
      if (isDeepStrictEqual(before.get(name), entry)) continue
      if (!isDeepStrictEqual(before.get(name), merged.get(name))) return undefined
      if (entry) merged.set(name, entry)
      else merged.delete(name)
    }
    return this.#store(merged)
  }

  #store(entries: Tree): string {
    // Git sorts by bytes, and a folder as if its name ended in a slash.
    const records = Array.from(entries, ([name, { mode, oid }]) => ({
      key: Buffer.from(mode === MODES.tree ? `${name}/` : name),
      parts: [Buffer.from(`${mode.toString(8)} ${name}\0`), Buffer.from(oid, 'hex')],
    })).sort((a, b) => a.key.compare(b.key))
    const oid = this.write('tree', Buffer.concat(records.flatMap(({ parts }) => parts)))
    this.#trees.set(oid, entries)
    return oid
  }

  #tree(oid: string): Tree {
    const known = this.#trees.get(oid)
    if (known) return known
    const listing = this.git(['ls-tree', '-z', oid])
    if (!listing) throw new Error(`there is no tree ${oid}`)
    const tree = new Map<string, TreeEntry>()
    for (const [, mode = '', id = '', name = ''] of listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
      tree.set(name, { mode: Number.parseInt(mode, 8), oid: id })
    }
    this.#trees.set(oid, tree)
    return tree
  }
}
