import { type GoSyntax, type Node, parts } from './syntax.js'

export interface GoField {
  /** The name in Go. */
  readonly name: string
  readonly line: number
  /** The name before the first comma of each serialisation tag, by format. It may be empty, or `-`. */
  readonly tags: ReadonlyMap<string, string>
  /** Its type's name as written, less pointers, slices, maps and type arguments. */
  readonly type: string
  /** Its fields count as those of the struct that holds it. */
  readonly isInline: boolean
  /** The fields of its type, if that is a struct written in place. */
  readonly fields: readonly GoField[] | undefined
}

/** A top-level type: a struct, or another name for a type, which reads as a struct that embeds it. */
export interface GoStruct {
  readonly name: string
  readonly line: number
  readonly fields: readonly GoField[]
  readonly isAlias: boolean
}

const TAG = /(?:^|[\s,"])(json|yaml|toml|mapstructure):"([^",]*)([^"]*)(?=")/g

export function structsOf(go: GoSyntax): GoStruct[] {
  return go.specs('Type').flatMap((spec): GoStruct[] => {
    const [name, line, type] = [go.text(spec.getChild('DefName')), go.line(spec), parts(spec).at(-1)]
    if (type?.name === 'StructType') return [{ name, line, fields: fieldsOf(go, type), isAlias: false }]
    if (!type || !/^(TypeName|QualifiedType|ParameterizedType)$/.test(type.name)) return []
    const original = { name, line, tags: new Map(), type: typeName(go, type), isInline: true, fields: undefined }
    return [{ name, line, fields: [original], isAlias: true }]
  })
}

function fieldsOf(go: GoSyntax, struct: Node): GoField[] {
  return (struct.getChild('StructBody')?.getChildren('FieldDecl') ?? []).flatMap((declaration) => {
    const found = [...(go.string(declaration.getChild('String')) ?? '').matchAll(TAG)]
    const tags = new Map(found.map(([, format = '', key = '']) => [format, key]))
    const element = elementType(parts(declaration).findLast(({ name }) => name !== 'String'))
    const type = typeName(go, element)
    const names = declaration.getChildren('FieldName').map((name) => go.text(name))
    const isInline =
      found.some(([, , , options = '']) => /,(inline|squash)\b/.test(options)) ||
      (names.length === 0 && [...tags.values()].every((key) => key === ''))
    // Fields that are declared together cannot have distinct tags, and would multiply at each level.
    const fields = element?.name === 'StructType' && names.length === 1 ? fieldsOf(go, element) : undefined
    // Encoders pass over unexported fields, whatever their tags say.
    const visible = names.length === 0 ? [type.replace(/^\w+\./, '')] : names.filter(isExported)
    return visible.map((name) => ({ name, line: go.line(declaration), tags, type, isInline, fields }))
  })
}

function elementType(type: Node | undefined): Node | undefined {
  let element = type
  while (element && /^(Pointer|Slice|Array|Map)Type$/.test(element.name)) element = parts(element).at(-1)
  return element
}

function typeName(go: GoSyntax, type: Node | undefined): string {
  return /^[\p{L}\d_.]*/u.exec(go.text(type))?.[0] ?? ''
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name)
}
