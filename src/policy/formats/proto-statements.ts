import protobuf from 'protobufjs'
import { messageOf } from '../../core/errors.js'
import { FormatError } from './format-error.js'
import { lineFinder } from './lines.js'

// Only the tokenizer of protobufjs is used: its parser keeps no lines, and takes quadratic time over a message's fields.

export const MAX_DEPTH = 32
const MAX_STATEMENTS = 50_000
const MAX_TOKENS = 500_000
const TOO_MANY_TOKENS = `it is past the limit of ${MAX_TOKENS} tokens`

/** What ends with a semicolon, or with a block. */
export interface Statement {
  /** Its tokens up to any options or block, one space apart. A string is written as in JSON. */
  readonly text: string
  readonly line: number
  /** Those in brackets after it, and the `option` statements of its block. */
  readonly options: Map<string, string>
  readonly body: Statement[] | undefined
}

/** A .proto file as one statement, whose block is the whole text. */
export function parseStatements(text: string): Statement {
  const tokens = protobuf.tokenize(withoutComments(text.replace(/\r\n?/g, '\n')), false)
  try {
    const options = new Map<string, string>()
    return { text: '', line: 1, options, body: new StatementReader(tokens).block(options, 0) }
  } catch (error) {
    throw new FormatError(messageOf(error).replace(/ \(line \d+\)$/, ''), tokens.line)
  }
}

/** A string, a comment, or else the start of one that nothing closes. */
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(\/\/[^\n]*|\/\*[\s\S]*?\*\/)|["']|\/\*/g

/** The tokenizer takes a comment that touches a word for part of it, and is quadratic on a string left open. */
function withoutComments(text: string): string {
  let [result, end, found] = ['', 0, 0]
  for (const { 0: all, 1: quoted, 2: comment, index } of text.matchAll(STRING_OR_COMMENT)) {
    const problem = ++found > MAX_TOKENS ? TOO_MANY_TOKENS : !quoted && !comment && `${all} is never closed`
    if (problem) throw new FormatError(problem, lineFinder(text)(index))
    if (!comment) continue
    result += text.slice(end, index) + comment.replace(/[^\n]+/g, ' ')
    end = index + comment.length
  }
  return result + text.slice(end)
}

class StatementReader {
  #statements = 0
  #taken = 0

  constructor(private readonly tokens: protobuf.ITokenizerHandle) {}

  block(options: Map<string, string>, depth: number): Statement[] {
    if (depth > MAX_DEPTH) throw new Error(`nesting is past the limit of ${MAX_DEPTH} levels`)
    const body: Statement[] = []
    while (depth > 0 || this.tokens.peek() !== null) {
      const first = this.#take()
      if (first === '}' && depth > 0) break
      if (first === ';') continue
      if (++this.#statements > MAX_STATEMENTS) throw new Error(`it is past the limit of ${MAX_STATEMENTS} statements`)
      if (first !== 'option') body.push(this.#statement(first, depth))
      else if (this.#option(options) !== ';') throw new Error('an option must end with a semicolon')
    }
    return body
  }

  #statement(first: string, depth: number): Statement {
    const { line } = this.tokens
    const options = new Map<string, string>()
    const words = [first]
    let end = this.#collect(words, ';{[')
    if (end === '[') {
      do end = this.#option(options)
      while (end === ',')
      if (end !== ']') throw new Error('a list of options is never closed')
      end = this.#take()
    }
    if (end !== ';' && end !== '{') throw new Error(`a semicolon is missing before ${end}`)
    return { text: words.join(' '), line, options, body: end === '{' ? this.block(options, depth + 1) : undefined }
  }

  /** Reads `name = value`, and returns the token after it. */
  #option(options: Map<string, string>): string {
    const words: string[] = []
    if (this.#collect(words, '=;{]') !== '=') throw new Error('an option takes a name, then =, then a value')
    const [name, value] = [words.join(''), this.#take()]
    if (value === '{') this.#aggregate(name, options)
    else options.set(name, value === '-' ? `-${this.#take()}` : value)
    return this.#take()
  }

  /** `features = { a: B }` is another way to write `features.a = B`. No other such value matters here. */
  #aggregate(name: string, options: Map<string, string>): void {
    for (let [depth, previous] = [1, '']; depth > 0; ) {
      const token = this.#take()
      if (token === ':' && depth === 1 && name === 'features')
        options.set(`${name}.${previous}`, this.tokens.peek() ?? '')
      depth += Number(token === '{') - Number(token === '}')
      previous = token
    }
  }

  /** Adds tokens to `words` up to one of the `ends`, which it returns. */
  #collect(words: string[], ends: string): string {
    for (let token = this.#take(); ; token = this.#take()) {
      if (token === '}' || (token.length === 1 && ends.includes(token))) return token
      words.push(token)
    }
  }

  #take(): string {
    const token = this.#next()
    if (token !== '"' && token !== "'") return token
    // Each string comes as three tokens, and adjacent strings are one.
    let value = ''
    do {
      value += this.#next()
      this.#next()
    } while (this.tokens.skip('"', true) || this.tokens.skip("'", true))
    return JSON.stringify(value)
  }

  #next(): string {
    if (++this.#taken > MAX_TOKENS) throw new Error(TOO_MANY_TOKENS)
    const token = this.tokens.next()
    if (token === null) throw new Error('the file ends in the middle of a statement or a block')
    return token
  }
}
