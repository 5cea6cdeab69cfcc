import type { YamlMap, YamlNode } from '../yaml.js'
import { child, entriesOf, itemsOf, type Located, textOf } from './located.js'
import { isRequired, type Operation, resolve } from './openapi.js'

/** A parameter or a response header. */
export interface Parameter {
  /** As in `query limit`. */
  readonly name: string
  readonly entry: Located
  readonly isRequired: boolean
  readonly schema: Located | undefined
}

/** A request body or a response. */
export interface Payload {
  readonly entry: Located
  /** By media type, which is empty where Swagger 2 names none. */
  readonly content: Map<string, { readonly entry: Located; readonly schema: Located | undefined }>
}

export interface Request {
  readonly parameters: Map<string, Parameter>
  readonly body: (Payload & { readonly isRequired: boolean }) | undefined
  /** False where a reference leads nowhere. */
  readonly isKnown: boolean
}

export interface Response extends Payload {
  readonly headers: Map<string, Parameter>
  readonly isKnown: boolean
}

/** OpenAPI has these said elsewhere, and tells readers to ignore them as parameters. */
const IMPLIED_HEADER = /^(accept|content-type|authorization)$/

export function requestOf(operation: Operation): Request {
  const { entry, pathItem, api } = operation
  const listed = [pathItem, entry].flatMap((owner) => itemsOf(resolve(child(owner, 'parameters'), api.context)))
  const resolved = listed.flatMap((parameter) => resolve(parameter, api.context) ?? [])
  const positions = Array.from(operation.name.matchAll(/\{([^{}]*)\}/g), ([, name]) => name)
  const parameters = new Map<string, Parameter>()
  const form = new Map<string, Located>()
  let swaggerBody: Located | undefined
  for (const parameter of resolved) {
    const [place = '', name = ''] = ['in', 'name'].map((key) =>
      api.context.budget.read(textOf(child(parameter, key)) ?? ''),
    )
    api.context.budget.spend(positions.length)
    const position = place === 'path' ? positions.indexOf(name) : -1
    const id = position >= 0 ? position : place === 'header' ? name.toLowerCase() : name
    if (place === 'body') swaggerBody = parameter
    else if (place === 'formData') form.set(name, parameter)
    else if (!(place === 'header' && IMPLIED_HEADER.test(String(id)))) {
      parameters.set(`${place} ${id}`, parameterOf(`${place} ${name}`, parameter, operation))
    }
  }

  const stated = child(entry, 'requestBody')
  const body = resolve(stated, api.context) ?? swaggerBody ?? formBody(form)
  return {
    parameters,
    body: body && { entry: body, content: contentOf(body, operation, 'consumes'), isRequired: isRequired(body) },
    isKnown: resolved.length === listed.length && (!stated || body !== undefined),
  }
}

/** By status, in upper case. */
export function responsesOf(operation: Operation): Map<string, Response> {
  const { context } = operation.api
  const listed = entriesOf(resolve(child(operation.entry, 'responses'), context))
  const responses = new Map<string, Response>()
  for (const [status, stated] of listed.filter(([key]) => !key.startsWith('x-'))) {
    const entry = resolve(stated, context)
    const headers = new Map<string, Parameter>()
    let isKnown = entry !== undefined
    for (const [name, value] of entriesOf(child(entry, 'headers'))) {
      const header = resolve(value, context)
      const id = context.budget.read(name).toLowerCase()
      if (!header) isKnown = false
      else if (id !== 'content-type') headers.set(id, parameterOf(`header ${name}`, header, operation))
    }
    const content = contentOf(entry ?? stated, operation, 'produces')
    responses.set(context.budget.read(status).toUpperCase(), { entry: stated, content, headers, isKnown })
  }
  return responses
}

function parameterOf(name: string, entry: Located, { api }: Operation): Parameter {
  const [media] = entriesOf(child(entry, 'content'))
  const schema = child(entry, 'schema') ?? child(media?.[1], 'schema') ?? (api.isSwagger ? entry : undefined)
  return { name, entry, schema, isRequired: isRequired(entry) }
}

function contentOf(entry: Located, operation: Operation, swaggerKey: string): Payload['content'] {
  const { root, isSwagger, context } = operation.api
  const essence = (type: string): string =>
    context.budget
      .read(type)
      .toLowerCase()
      .replace(/\s|;\s*charset=[^;]*/g, '')
  if (!isSwagger) {
    const media = entriesOf(child(entry, 'content'))
    return new Map(media.map(([type, value]) => [essence(type), { entry: value, schema: child(value, 'schema') }]))
  }
  const schema = child(entry, 'schema')
  const types = itemsOf(child(operation.entry, swaggerKey) ?? child(root, swaggerKey))
  const names = types.length > 0 ? types.map((type) => essence(textOf(type) ?? '')) : ['']
  return new Map(schema ? names.map((type) => [type, { entry, schema }]) : [])
}

/** Swagger 2's form parameters, as the body parameter that would say the same. */
function formBody(fields: ReadonlyMap<string, Located>): Located | undefined {
  const [first] = fields.values()
  if (!first) return undefined
  const { line } = first
  const scalar = (text: string, at = line): YamlNode => ({ kind: 'scalar', line: at, text, isPlain: false })
  const map = (entries: readonly (readonly [string, YamlNode])[]): YamlMap => ({
    kind: 'map',
    line,
    entries: new Map(entries.map(([key, value]) => [key, { line: value.line, value }])),
  })
  const required = [...fields].filter(([, field]) => isRequired(field)).map(([name, field]) => scalar(name, field.line))
  const schema = map([
    ['properties', map(Array.from(fields, ([name, { node }]) => [name, node]))],
    ['required', { kind: 'list', line, items: required }],
  ])
  const node = map([
    ['schema', schema],
    ['required', scalar(String(required.length > 0))],
  ])
  return { ...first, node }
}
