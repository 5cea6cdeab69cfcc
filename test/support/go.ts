import { checkCompatibility, type FileContent } from '../../src/policy/index.js'
import { changeOf } from './change.js'

type Files = Record<string, FileContent>

/** A program whose statements start on line 4. */
export function program(body: string, imports = '"flag"') {
  return `package main\nimport (${imports};)\nfunc main() {\n${body}\n}\n`
}

/** One line for each flag. */
export function define(...names: string[]) {
  return names.map((name) => `fs.StringVar(&o.${name.replace(/\W/g, '')}, "${name}", "", "About ${name}.")`).join('\n')
}

/** A struct with one field on each line. */
export function struct(name: string, ...fields: string[]) {
  return `type ${name} struct {\n${fields.map((field) => `\t${field}\n`).join('')}}\n`
}

export function keyed(key: string, name = key.toUpperCase()) {
  return `${name} string \`json:"${key},omitempty"\``
}

/** A file whose first declaration starts on line 2, and so has its first field on line 3. */
export function goFile(...declarations: string[]) {
  return `package widget\n${declarations.join('')}`
}

/** Each finding as "severity path:line", then each skipped file. */
export async function findingsOf(base: Files, head: Files, renames?: Record<string, string>) {
  const { findings, skipped } = await checkCompatibility(changeOf(base, head, renames))
  return [
    ...findings.map(({ severity, path, line }) => `${severity} ${path}:${line}`),
    ...skipped.map(({ path }) => `skipped ${path}`),
  ]
}

/** One rule's findings, each as "severity: its first sentence". */
export async function verdictsOf(rule: string, base: Files, head: Files) {
  const { findings } = await checkCompatibility(changeOf(base, head))
  return findings
    .filter((finding) => finding.rule === rule)
    .map(({ severity, message }) => `${severity}: ${message.replace(/\.( .*|$)/, '').replaceAll('`', '')}`)
}
