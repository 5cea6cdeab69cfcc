import { z } from 'zod'
import { configSchema } from '../src/config/schema.js'
import { BUILT_IN_COMMANDS } from '../src/features/registry.js'

export type JsonSchema = z.core.JSONSchema.JSONSchema

export function configJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' })
  const commands = schema.properties?.commands
  const byName = typeof commands === 'object' ? commands.anyOf?.find(({ type }) => type === 'object') : undefined
  if (typeof byName?.additionalProperties !== 'object') throw new Error('the schema of `commands` has changed shape')

  // Editors offer these names. Others stay valid, since `labels.prefixes` adds commands.
  const setting = byName.additionalProperties
  byName.additionalProperties = { $ref: '#/definitions/command' }
  byName.properties = Object.fromEntries(
    BUILT_IN_COMMANDS.map(({ name, summary }) => [
      name,
      { description: summary, allOf: [{ $ref: '#/definitions/command' }] },
    ]),
  )
  return { title: 'Plimsoll config', ...schema, definitions: { command: setting } }
}
