import { readFileSync } from 'node:fs'
import {
  buildClientSchema,
  type DocumentNode,
  defaultFieldResolver,
  executeSync,
  type GraphQLFieldResolver,
  type IntrospectionQuery,
  parse,
  validate,
} from 'graphql'
import { HttpError, type Reply } from '../exchange.js'
import type { Json } from '../model.js'
import { type Call, fieldsOf, ok } from '../rest/route.js'
import { queryRoot } from './resolvers.js'

// The package's own entry point would parse the file twice and build a second schema.
const PUBLISHED = new URL('../../node_modules/@octokit/graphql-schema/schema.json', import.meta.url)
const schema = buildClientSchema(JSON.parse(readFileSync(PUBLISHED, 'utf8')) as IntrospectionQuery, {
  assumeValid: true,
})
const validated = new Map<string, DocumentNode>()

function documentFor(query: string): DocumentNode {
  const known = validated.get(query)
  if (known) return known
  const document = parse(query)
  const [error] = validate(schema, document)
  if (error) throw error
  validated.set(query, document)
  return document
}

/** By default a field with no resolver reads as null, which would pass for GitHub's answer. */
const fieldResolver: GraphQLFieldResolver<object, unknown> = (source, args, context, info) => {
  if (!(info.fieldName in source)) throw new Error(`no resolver for ${info.parentType.name}.${info.fieldName}`)
  return defaultFieldResolver(source, args, context, info)
}

/** Runs a query against GitHub's published schema, so one that GitHub would reject fails here too. */
export function answerQuery(call: Call): Reply {
  const { query = '', variables } = fieldsOf<{ query: string; variables: Json }>(call, 'query', 'variables')
  const unknown = call.hub.unknownFields.filter((field) => new RegExp(`^${field}\\b`, 'm').test(query))
  if (unknown.length > 0)
    return ok({ errors: unknown.map((field) => ({ message: `Field '${field}' doesn't exist on type 'Issue'` })) })
  const { data, errors } = executeSync({
    schema,
    document: documentFor(query),
    variableValues: variables,
    rootValue: queryRoot(call.hub, call.caller.login),
    fieldResolver,
  })
  const unsupported = errors?.find((error) => !(error.originalError instanceof HttpError))
  if (unsupported) throw unsupported
  const typeOf = (error: unknown): string =>
    error instanceof HttpError && error.status === 422 ? 'UNPROCESSABLE' : 'NOT_FOUND'
  return ok({
    data,
    errors: errors?.map(({ message, path, originalError }) => ({ type: typeOf(originalError), path, message })),
  })
}
