import { FormatError } from './format-error.js'

// The grammar is at go.dev/ref/mod#go-mod-file.

/** One statement. Each line of a block, such as `require ( … )`, is one too. */
export interface Directive {
  readonly verb: string
  readonly words: readonly string[]
  readonly comment: string
  readonly line: number
}

/** A required module, as the build sees it once `replace` is applied. */
export interface Requirement {
  /** The module that supplies the code: another one, if a fork replaces it. */
  readonly suppliedBy: string
  /** Undefined when a directory replaces it. */
  readonly version: string | undefined
  /** The line that decides the version. */
  readonly line: number
  readonly isDirect: boolean
}

export interface GoMod {
  readonly directives: readonly Directive[]
  /** By module path. */
  readonly requirements: ReadonlyMap<string, Requirement>
}

export function parseGoMod(text: string): GoMod {
  const directives = parseDirectives(text)
  const replacements = new Map(directives.filter(({ verb }) => verb === 'replace').map(parseReplace))
  const requirements = new Map<string, Requirement>()
  for (const [module, { version, line, isDirect }] of highestRequired(directives)) {
    const replacement = replacements.get(`${module} ${version}`) ?? replacements.get(module)
    requirements.set(module, { suppliedBy: module, version, line, isDirect, ...replacement })
  }
  return { directives, requirements }
}

interface Required {
  readonly version: string
  readonly line: number
  readonly isDirect: boolean
}

/** A merge can leave a module listed twice, and Go then builds with the higher version. */
function highestRequired(directives: readonly Directive[]): Map<string, Required> {
  const required = new Map<string, Required>()
  for (const { words, comment, line } of directives.filter(({ verb }) => verb === 'require')) {
    const [module, version, extra] = words
    if (!module || !version || extra) throw new FormatError('require takes a module and a version', line)
    const earlier = required.get(module)
    const isDirect = !/^indirect(;|$)/.test(comment) || earlier?.isDirect === true
    const keepsEarlier = earlier && earlier.version.localeCompare(version, 'en', { numeric: true }) > 0
    required.set(module, { ...(keepsEarlier ? earlier : { version, line }), isDirect })
  }
  return required
}

/** Keyed by the left side: the module alone, or the module and the one version that it applies to. */
function parseReplace({ words, line }: Directive): [string, Omit<Requirement, 'isDirect'>] {
  const arrow = words.indexOf('=>')
  const [suppliedBy, version, extra] = words.slice(arrow + 1)
  if (arrow < 1 || arrow > 2 || !suppliedBy || extra) {
    throw new FormatError('replace takes a module, then =>, then a module and a version or a directory', line)
  }
  return [words.slice(0, arrow).join(' '), { suppliedBy, version, line }]
}

function parseDirectives(text: string): Directive[] {
  const directives: Directive[] = []
  let block: { readonly verb: string; readonly line: number } | undefined
  for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
    const line = index + 1
    const { words, comment } = splitLine(source, line)
    const [first, ...rest] = words
    if (first === undefined) continue
    if (block) {
      if (first === ')' && rest.length === 0) block = undefined
      else directives.push({ verb: block.verb, words, comment, line })
    } else if (!/^[a-z]+$/.test(first)) {
      // Any lower-case verb passes, since Go keeps adding them.
      throw new FormatError(`${first} is not a directive`, line)
    } else if (rest[0] !== '(') {
      directives.push({ verb: first, words: rest, comment, line })
    } else if (rest.length === 1) {
      block = { verb: first, line }
    } else if (rest.join('') !== '()') {
      throw new FormatError('the entries of a block must each be on a line of their own', line)
    }
  }
  if (block) throw new FormatError(`the ${block.verb} block is never closed`, block.line)
  return directives
}

/** A comment, a string in either kind of quotes, a word or a mark, or else a quote that nothing closes. */
const TOKEN = /\/\/(.*)|"((?:[^"\\]|\\.)*)"|`([^`]*)`|(=>|[()]|(?:(?!\/\/|=>)[^\s()"`])+)|["`]/gs

function splitLine(source: string, line: number): { words: string[]; comment: string } {
  const words: string[] = []
  for (const [, comment, quoted, raw, bare] of source.matchAll(TOKEN)) {
    if (comment !== undefined) return { words, comment: comment.trim() }
    const word = quoted?.replace(/\\(.)/g, '$1') ?? raw ?? bare
    if (word === undefined) throw new FormatError('a quoted string is never closed', line)
    words.push(word)
  }
  return { words, comment: '' }
}
