import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'

type Pair = readonly [base: string, head: string]

const SCALARS =
  'int32 int64 uint32 uint64 bool sint32 sint64 fixed32 sfixed32 fixed64 sfixed64 float double string bytes'
/** `In.E` holds the values of `E` and more; `Out.E` gives one of them another name. `$` is the package. */
const NAMED = 'A .$.A B In.A E $.E In.E Out.E'
const TYPES = `${SCALARS} ${NAMED}`.split(' ')
const DEFINITIONS = `message A {} message B {} enum E { X = 0; Y = 1; }
message In { message A {} enum E { X = 0; Y = 1; Z = 2; } } message Out { enum E { X = 0; W = 1; } }`
const SYNTAXES = {
  'syntax = "proto2"': { singular: 'optional ', special: 'required ' },
  'syntax = "proto3"': { singular: '', special: 'optional ' },
  'edition = "2023"': { singular: '', special: '' },
}
type Syntax = keyof typeof SYNTAXES

const schema = (body: string, syntax = 'syntax = "proto3"') => `${syntax};\npackage $;\n${body}\n${DEFINITIONS}\n`
const message = (body: string) => schema(`message M { ${body} }`)

const shape = fc.record({
  type: fc.constantFrom(...TYPES),
  label: fc.constantFrom('singular', 'singular', 'singular', 'special', 'repeated'),
})
const EDITS = [
  'keep',
  'retype',
  'relabel',
  'rename',
  'renumber',
  'remove',
  'retire',
  'replace',
  'add',
  'reuse',
] as const
const slot = fc.record({
  old: shape,
  new: shape,
  edit: fc.constantFrom(...EDITS),
  isMap: fc.nat(5).map((n) => n === 0),
})
const syntax = fc.constantFrom(...(Object.keys(SYNTAXES) as Syntax[]))

/** Each slot has numbers and names of its own. */
const generated = fc.tuple(syntax, syntax, fc.array(slot, { minLength: 1, maxLength: 3 })).map(([from, to, slots]) => {
  const side = (own: Syntax, isHead: boolean) => {
    const lines = slots.map(({ old, new: now, edit, isMap }, index) => {
      const field = ({ type, label }: typeof old, number = index + 1, name = `f${index}`) => {
        const prefix = { ...SYNTAXES[own], repeated: 'repeated ' }[label]
        // Buf matches maps by name and not by number, which is listed below.
        return isMap ? `map<string, ${type}> m${number} = ${number};` : `${prefix}${type} ${name} = ${number};`
      }
      const reserved = `reserved ${index + 1};`
      if (!isHead) return edit === 'add' ? '' : edit === 'reuse' ? reserved : field(old)
      return {
        keep: field(old),
        retype: field({ ...old, type: now.type }),
        relabel: field({ ...old, label: now.label }),
        rename: field(old, index + 1, `g${index}`),
        renumber: field(old, index + 11),
        remove: '',
        retire: reserved,
        replace: `${reserved} ${field(now, index + 11)}`,
        add: field(now),
        reuse: field(now),
      }[edit]
    })
    return schema(`message M {\n${lines.join('\n')}\n}`, own)
  }
  return [side(from, false), side(to, true)] as const
})

const AGREED: Pair[] = [
  ...fc.sample(generated, 400),
  ...TYPES.flatMap((from) => TYPES.map((to): Pair => [message(`${from} a = 1;`), message(`${to} a = 1;`)])),
]

const service = (body: string) => schema(`service S { ${body} }`)
const extension = (number: number) =>
  schema(`message M { extensions 1 to 9; } extend M { optional bool a = ${number}; }`, 'syntax = "proto2"')

// biome-ignore format: one case a line
const ON_PURPOSE: [string, 'plimsoll' | 'buf', ...Pair][] = [
  ['an RPC goes', 'plimsoll', service('rpc Get(A) returns (B);'), service('')],
  ['a service goes', 'plimsoll', service('rpc Get(A) returns (B);'), schema('')],
  ['fields of one type swap numbers', 'plimsoll', message('bool a = 1; bool b = 2;'), message('bool a = 2; bool b = 1;')],
  ['values swap numbers', 'plimsoll', schema('enum F { N = 0; P = 1; Q = 2; }'), schema('enum F { N = 0; P = 2; Q = 1; }')],
  ['an extension is renumbered', 'plimsoll', extension(1), extension(2)],
  ['one field moves into a new oneof', 'buf', message('bool a = 1;'), message('oneof o { bool a = 1; }')],
  ['a oneof is renamed', 'buf', message('oneof o { bool a = 1; }'), message('oneof q { bool a = 1; }')],
  ['a map is renamed', 'buf', message('map<bool, A> a = 1;'), message('map<bool, A> b = 1;')],
  ['a map is replaced under a new number', 'buf', message('map<bool, A> a = 1;'), message('reserved 1; map<bool, B> a = 2;')],
  ['an enum of another name holds all the values', 'buf', message('E a = 1;'), message('F a = 1; enum F { X = 0; Y = 1; }')],
  ['an idempotency level changes', 'buf', service('rpc Get(A) returns (B);'), service('rpc Get(A) returns (B) { option idempotency_level = IDEMPOTENT; }')],
  ['a required field moves to an edition', 'buf', schema('message M { required bool a = 1; }', 'syntax = "proto2"'), schema('message M { bool a = 1 [features.field_presence = LEGACY_REQUIRED]; }', 'edition = "2023"')],
]

const PAIRS = [...AGREED, ...ON_PURPOSE.map(([, , ...pair]) => pair)]
const filesOn = (side: 0 | 1) =>
  Object.fromEntries(PAIRS.map((pair, index) => [`${index}.proto`, pair[side].replaceAll('$', `p${index}`)]))

/** The paths that buf calls breaking. The schemas import nothing, so it has nothing to fetch. */
function askBuf(): Set<string> {
  const root = mkdtempSync(join(tmpdir(), 'plimsoll-buf-'))
  try {
    for (const side of [0, 1] as const) {
      mkdirSync(join(root, `${side}`))
      writeFileSync(join(root, `${side}`, 'buf.yaml'), 'version: v2\nbreaking:\n  use: [WIRE]\n')
      for (const [path, text] of Object.entries(filesOn(side))) writeFileSync(join(root, `${side}`, path), text)
    }
    const buf = createRequire(import.meta.url).resolve('@bufbuild/buf/bin/buf')
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [buf, 'breaking', '--against', '../0', '--error-format=json'],
      {
        cwd: join(root, '1'),
        env: { ...process.env, BUF_CACHE_DIR: join(root, 'cache') },
        encoding: 'utf8',
      },
    )
    const problems = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
    if (problems.length === 0 || problems.some(({ type }) => type === 'COMPILE')) throw new Error(stderr + stdout)
    return new Set(problems.map(({ path }) => path))
  } finally {
    rmSync(root, { recursive: true })
  }
}

let verdicts: { buf: boolean; plimsoll: boolean }[]

beforeAll(async () => {
  const { findings, skipped } = await reportOn(filesOn(0), filesOn(1))
  if (skipped.length > 0) throw new Error(JSON.stringify(skipped))
  const [buf, ours] = [askBuf(), new Set(findings.filter((f) => f.severity === 'breaking').map(({ path }) => path))]
  verdicts = PAIRS.map((_, index) => ({ buf: buf.has(`${index}.proto`), plimsoll: ours.has(`${index}.proto`) }))
})

test("agrees with buf's WIRE rules on field numbers and types", () => {
  expect(AGREED.filter((_, index) => verdicts[index]?.buf !== verdicts[index]?.plimsoll)).toEqual([])
  const breaking = verdicts.slice(0, 400).filter(({ buf }) => buf).length
  expect(Math.min(breaking, 400 - breaking)).toBeGreaterThan(100)
})

test.each(ON_PURPOSE.map(([name, strict], index) => [name, strict, index] as const))(
  'differs on purpose when %s: only %s calls it breaking',
  (_, strict, index) => {
    expect(verdicts[AGREED.length + index]).toEqual({ buf: strict === 'buf', plimsoll: strict === 'plimsoll' })
  },
)
