import type { Call } from './literals.js'
import { tailOf } from './literals.js'
import type { GoSyntax } from './syntax.js'
import { type GoValues, isProse } from './values.js'

const TYPE = /string|bool|int(?![a-z])|Int(?![a-z])|duration|float|enum|slice|list|map|regexp/i
const DEFINES = /.VarP?$|^(must)?(add|register|define|new|bind)\w*FlagP?$/i
const OTHER_SETTINGS = /env|deprecat|hid(e|den)|require|error|feature/i
const FLAG_NAME = /^[a-z][a-zA-Z\d]*([-._][a-zA-Z\d]+)*$/
/** What may come before the name: the flag set or its command, and the variable. */
const BEFORE_NAME = /^&|^(\w+\.)*(f|fs|set|app|c|\w*[cC](md|ommand)|\w*[fF]lag(s|[sS]et)(\(\))?|CommandLine)$/

/**
 * Which argument is the name, if a call looks like one of a wrapper in another file: the function speaks of a flag or
 * a variable, and is given a flag's name and then a help text.
 */
export function wrappedName(go: GoSyntax, values: GoValues, call: Call): number | undefined {
  const callee = `${go.imports.get(call.receiver)?.replace(/.*\//, '') ?? call.receiver.slice(-40)}.${call.name}`
  const isDefiner = DEFINES.test(call.name) || (/flag/i.test(callee) && TYPE.test(call.name))
  if (!isDefiner || OTHER_SETTINGS.test(callee)) return undefined
  const position = call.values.findIndex((value) => !BEFORE_NAME.test(tailOf(go, value)))
  const [name, ...rest] = position < 0 ? [] : call.values.slice(position).map((value) => values.of(value))
  const isName = typeof name === 'string' ? FLAG_NAME.test(name) : name?.kind === 'constant'
  return isName && rest.some(isProse) ? position : undefined
}
