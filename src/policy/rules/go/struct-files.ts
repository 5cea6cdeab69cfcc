import type { GoVersions } from './sources.js'

const DECLARED = /^type[ \t]+(\w+)/gm
const GROUP = /^type[ \t]*\([^]*?^\)/gm
const ALIAS = /^type[ \t]+\w+(?:\[.{0,200}\])?[ \t=]+(?:\w+\.)?(\w+)/gm
const EMBEDDED = /^[ \t]+\*?(?:\w+\.)?(\w+)(?:\[.{0,200}\])?[ \t]*(?:[`"]|\/[/*]|$)/gm
/** Inline fields, and structs on one line. Every word of these, and of a group of types, may name a type. */
const UNUSUAL = /^.{0,300}(?:,(?:inline|squash)\b|\bstruct[ \t]*\{[ \t]*[\w*]).*$/gm

/**
 * The texts that can bear on the structs and keys with these names: those that hold one, those to which their structs
 * may have moved, and those that declare what any of them embeds.
 */
export function textsAbout(names: readonly string[], files: readonly GoVersions<string>[]): Set<string> {
  const textOf = ({ base = '', head = '' }: GoVersions<string>): string => `${base}\n${head}`
  const captured = (text: string, pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), ([, name = '']) => name)
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? []
  const wordsIn = (text: string, pattern: RegExp): string[] => wordsOf(text.match(pattern)?.join() ?? '')
  const words = names.flatMap(wordsOf)
  // A key with no tag is its field's name, in any case.
  const mention = new RegExp(`(?<![\\p{L}\\p{N}_])(${words.join('|')})(?![\\p{L}\\p{N}_])`, 'iu')
  const holdsName = (file: GoVersions<string>): boolean => mention.test(textOf(file).replace(/^[ \t]*\/\/.*/gm, ''))

  const chosen = new Set(files.filter((file) => file.head === undefined || holdsName(file)))
  const declared = new Map(
    files.map((file) => [file, [...captured(textOf(file), DECLARED), ...wordsIn(textOf(file), GROUP)]]),
  )
  const wanted = new Set([...chosen].flatMap((file) => declared.get(file) ?? []))
  for (let fresh = [...chosen]; fresh.length > 0; ) {
    for (const text of fresh.map(textOf)) {
      const unusual = [...wordsIn(text, GROUP), ...wordsIn(text, UNUSUAL)]
      for (const name of [...captured(text, ALIAS), ...captured(text, EMBEDDED), ...unusual]) wanted.add(name)
    }
    fresh = files.filter((file) => !chosen.has(file) && declared.get(file)?.some((name) => wanted.has(name)))
    for (const file of fresh) chosen.add(file)
  }
  return new Set([...chosen].flatMap(({ base, head }) => [base ?? [], head ?? []].flat()))
}
