import { scalarAt, type YamlNode } from '../yaml.js'
import { child, entriesOf, isTrue, itemsOf, type Located, textOf } from './located.js'
import type { Context } from './schema.js'

/** An operation or a webhook. Swagger 2 is read as its 3.0 equivalent. */
export interface Operation {
  /** As in `GET /pets/{id}`. */
  readonly name: string
  /** The name, less the names of path parameters. */
  readonly route: string
  /** The route below the server's own path. */
  readonly fullRoute: string
  readonly isWebhook: boolean
  readonly entry: Located
  readonly pathItem: Located
  readonly api: Api
}

export interface Api {
  readonly title: string
  readonly root: Located
  readonly context: Context
  readonly isSwagger: boolean
  readonly operations: Map<string, Operation>
  /** Paths whose reference leads nowhere, so that their operations are unknown. */
  readonly unknownPaths: Set<string>
}

const METHOD = /^(get|put|post|delete|options|head|patch|trace|query)$/
const MAX_HOPS = 20

/** A cheap test. In YAML the key must be at the margin, which leaves out a document quoted in a ConfigMap. */
export function mentionsOpenApi(text: string): boolean {
  return /(^|^'|"|\{ ?)(openapi|swagger)["']?\s*:\s*["']?[23]\.\d/m.test(text)
}

export function isOpenApi(node: YamlNode): boolean {
  return /^[23]\.\d/.test((scalarAt(node, 'openapi') ?? scalarAt(node, 'swagger'))?.text ?? '')
}

export function readApi(root: Located, context: Context): Api {
  const title = textOf(child(child(root, 'info'), 'title')) ?? ''
  const isSwagger = child(root, 'swagger') !== undefined
  const api: Api = { title, root, context, isSwagger, operations: new Map(), unknownPaths: new Set() }
  const server = textOf(child(root, 'basePath') ?? child(itemsOf(child(root, 'servers'))[0], 'url')) ?? ''
  const prefix = server.replace(/^[^/]*\/\/[^/]*/, '').replace(/\/$/, '')
  for (const section of ['paths', 'webhooks', 'x-webhooks']) {
    const isWebhook = section !== 'paths'
    const paths = child(root, section)
    const listed = resolve(paths, context)
    if (paths && !listed) api.unknownPaths.add('*')
    for (const [path, item] of entriesOf(listed).filter(([key]) => !key.startsWith('x-'))) {
      const pathItem = resolve(item, context)
      const shape = path.replace(/\{[^{}]*\}/g, '{}')
      if (!pathItem) api.unknownPaths.add(shape)
      const own = pathItem?.node === item.node ? [] : entriesOf(item)
      for (const [key, value] of [...entriesOf(pathItem), ...own]) {
        context.budget.spend(1)
        if (!pathItem || !METHOD.test(key)) continue
        const method = key.toUpperCase()
        const [name, route] = [context.budget.read(`${method} ${path}`), `${method} ${shape}`]
        const entry = resolve(value, context)
        if (!entry) api.unknownPaths.add(shape)
        const fullRoute = context.budget.read(`${method} ${isWebhook ? '' : prefix}${shape}`)
        // Some APIs have paths that differ only in their parameters' names.
        const slot = api.operations.has(route) ? name : route
        if (entry) api.operations.set(slot, { name, route, fullRoute, isWebhook, entry, pathItem, api })
      }
    }
  }
  return api
}

export function isKnown({ unknownPaths }: Api, { route }: Operation): boolean {
  return !unknownPaths.has('*') && !unknownPaths.has(route.slice(route.indexOf(' ') + 1))
}

/** The object at the end of a chain of references, or undefined if there is none. */
export function resolve(start: Located | undefined, context: Context): Located | undefined {
  let current = start
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const reference = child(current, '$ref')
    if (!reference) return current
    current = context.follow(reference)
  }
  return undefined
}

export function isRequired(located: Located | undefined): boolean {
  return isTrue(child(located, 'required'))
}
