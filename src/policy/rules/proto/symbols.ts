import {
  type Definition,
  type Enum,
  type Message,
  type ProtoFile,
  parentOf,
  qualified,
  type TypeName,
} from '../../formats/proto-model.js'

/** How many files' types one file can see here. */
const MAX_VISIBLE_FILES = 100

export interface Defined<Kind extends Definition = Definition> {
  readonly file: ProtoFile
  readonly definition: Kind
  /** With the package. */
  readonly name: string
}

export interface ResolvedType {
  /** Its full name or, if the file that defines it is not at hand, each name that it could have. */
  readonly names: readonly string[]
  readonly defined: Defined<Message | Enum> | undefined
}

interface Import {
  readonly isPublic: boolean
  readonly places: readonly string[]
  readonly found: ProtoFile | undefined
}

/** The files at hand on one side of the change, and the types that each of them can see. */
export class Symbols {
  readonly #byPath = new Map<string, ProtoFile>()
  readonly #byTail = new Map<string, ProtoFile>()
  readonly #types = new Map<string, Map<ProtoFile, Defined<Message | Enum>>>()
  readonly #ownNames = new Set<string>()
  readonly #visible = new Map<ProtoFile, ProtoFile[]>()
  readonly #imports = new Map<ProtoFile, Import[]>()

  add(file: ProtoFile): void {
    this.#visible.clear()
    this.#imports.clear()
    this.#byPath.set(file.path, file)
    for (const tail of tailsOf(file.path)) this.#byTail.set(tail, file)
    for (const definition of file.definitions) {
      if (definition.kind !== 'message' && definition.kind !== 'enum') continue
      const name = qualified(file.package, definition.name)
      this.#ownNames.add(ownName(name))
      const copies = this.#types.get(name) ?? new Map<ProtoFile, Defined<Message | Enum>>()
      this.#types.set(name, copies.set(file, { file, definition, name }))
    }
  }

  /** The innermost scope wins, and a leading dot starts from the outermost. */
  resolve({ text, scope }: TypeName, file: ProtoFile): ResolvedType {
    const isAbsolute = text.startsWith('.')
    const within = (inner: string): string[] =>
      isAbsolute ? [text.slice(1)] : scopesOf(inner).map((outer) => qualified(outer, text))
    const isKnown = this.#ownNames.has(ownName(text))
    for (const name of isKnown ? within(qualified(file.package, scope)) : []) {
      const copies = this.#types.get(name)
      const source = copies && this.#visibleFrom(file).find((visible) => copies.has(visible))
      if (source) return { names: [name], defined: copies.get(source) }
    }
    // Another file cannot add to one of this file's messages.
    return { names: within(file.package), defined: undefined }
  }

  /** The paths where the imports that `file` can see, and that are not at hand, might be. */
  missingImports(file: ProtoFile): string[] {
    return this.#visibleFrom(file)
      .flatMap((importer) => this.#importsOf(importer).filter(({ isPublic }) => isPublic || importer === file))
      .filter(({ found }) => !found)
      .slice(0, MAX_VISIBLE_FILES)
      .flatMap(({ places }) => places)
  }

  /** The file, what it imports, and what those import publicly. */
  #visibleFrom(file: ProtoFile): ProtoFile[] {
    const known = this.#visible.get(file)
    if (known) return known
    const files = new Set([file])
    for (const importer of files) {
      for (const { found, isPublic } of this.#importsOf(importer)) {
        if (found && (isPublic || importer === file) && files.size < MAX_VISIBLE_FILES) files.add(found)
      }
    }
    this.#visible.set(file, [...files])
    return [...files]
  }

  #importsOf(importer: ProtoFile): Import[] {
    const imports =
      this.#imports.get(importer) ??
      importer.imports.slice(0, MAX_VISIBLE_FILES).map(({ path, isPublic }) => {
        const places = path.startsWith('google/protobuf/') ? [] : placesOf(importer, path)
        const place = places.find((candidate) => this.#byPath.has(candidate))
        return { isPublic, places, found: place === undefined ? this.#byTail.get(path) : this.#byPath.get(place) }
      })
    this.#imports.set(importer, imports)
    return imports
  }
}

/**
 * Only the build knows the roots of imports. They are usually a directory above the importer, or lie outside the
 * repository, so that the import starts with the repository's own name.
 */
function placesOf(importer: ProtoFile, path: string): string[] {
  if (!/^\w[\w./-]{0,300}$/.test(path) || path.includes('..')) return []
  const above = Array.from(importer.path.matchAll(/\//g), ({ index }) => importer.path.slice(0, index + 1) + path)
  above.reverse()
  return [...above, ...tailsOf(path).slice(0, 5), `vendor/${path}`, `third_party/${path}`].filter(
    (place) => place !== importer.path,
  )
}

/** `a/b/c`, `b/c` and `c`. */
function tailsOf(path: string): string[] {
  return path.split('/').map((_, index, parts) => parts.slice(index).join('/'))
}

function ownName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1)
}

/** `a.b`, `a` and the root. */
function scopesOf(scope: string): string[] {
  const scopes: string[] = []
  for (let outer = scope; outer; outer = parentOf(outer)) scopes.push(outer)
  return [...scopes, '']
}
