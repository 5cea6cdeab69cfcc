import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'

const PACKAGE = { 'package.json': JSON.stringify({ name: 'ship', exports: './dist/index.js' }) }

async function findings(before, after, path = 'src/index.ts') {
  const report = await reportOn({ ...PACKAGE, [path]: before }, { ...PACKAGE, [path]: after })
  expect(report.skipped).toEqual([])
  return report.findings.map(({ severity, message }) => `${severity}: ${message}`)
}

/** A row is one file, in which `«old¦new»` marks what changes, and the gist of its one finding, if it has one. */
function table(rows, path?) {
  test.each(rows)('%s', async (...[text, gist]) => {
    const [before, after] = ['$1', '$2'].map((side) => text.replace(/«(.*?)¦(.*?)»/g, side))
    expect((await findings(before, after, path)).join('\n')).toMatch(gist ? new RegExp(`${gist.source}.*$`) : /^$/)
  })
}

describe('names', () => {
  table([
    ['«export ¦»function reef() {}', /^breaking: The function `reef` in `ship` is removed/],
    ['export {}; «class Inner {}¦»'],
    ['export «default ¦»class Sail {}', /^breaking.*`default`/],
    ['export default function «a¦b»() {}'],
    ['«export class Sail { a() {} b() {} }¦»', /^breaking: The class `Sail` in `ship` is removed/],
    ['class Sail {}; export «¦type »{ Sail }', /^breaking.*only as a type/],
    ['declare class Sail {}; export «¦type »{ Sail }'],
    ['interface Sail {}; export «¦type »{ Sail }'],
    ['class Sail { constructor(«¦a: string») {} }; export type { Sail }'],
    ['export namespace a.b { «export ¦»const c = 1 }', /^breaking.*`a.b.c`/],
    ['export declare namespace a { «const c: 1¦» }', /^breaking.*`a.c`/],
    ['export const { a«, b¦» } = make()', /^breaking.*`b`/],
    ['export const api = { a() {}«, b() {}¦» }', /^breaking.*`api.b`/],
    ['export const api = { «b() {}¦...more()» }', /^notice/],
    ["«export const a = 1¦export * from 'foreign'»", /^notice.*`foreign`/],
    ['export type A = { a: 1«; b: 1 }¦ } & Promise<1>»', /^breaking.*`A.b`/],
    ['export class A «{ size = 1; get() {} }¦extends Map {}»'],
    ['type A = { a: B }; type B = { a: A; b: «1¦2» }; export function f(a: A) {}', /^breaking.*`f`/],
    ["export const rules = { 'no-a': 1, 'no-b': 1«, 'no-c': 1, semi: 1¦» }"],
    ["export const rules = { «'no-a'() {}¦» }", /^breaking.*no-a/],
    ["«export function a() {}¦export { a } from 'foreign'»"],
    ['«/** @internal */ export const a = 1¦»'],
    ['«/** @experimental */ export const a = 1¦»', /^notice.*experimental/],
    ['«export const unstable_a = 1¦»', /^notice/],
    ['export enum Rig { A«, B¦» }', /^breaking.*`Rig.B`/],
    ["export enum Rig { A = '«a¦b»' }", /^breaking.*`Rig.A`/],
    ["export const VERSION = '«1¦2»'"],
  ])

  test('advice says that the name was deprecated', async () => {
    const before = { ...PACKAGE, 'src/index.ts': '/** @deprecated */\nexport const a = 1' }
    const { findings } = await reportOn(before, { ...PACKAGE, 'src/index.ts': '' })
    expect(findings[0].advice).toMatch(/It was deprecated/)
  })
})

describe('functions', () => {
  table([
    ['export function f(a: string«¦, b: number») {}', /^breaking.*now requires `b`/],
    ['export function f(a: string«¦, b = 1») {}'],
    ['export function f(«a¦b»: string) {}'],
    ['export function f(a: string«¦ | number») {}'],
    ['export function f(a: string« | URL¦») {}', /^breaking/],
    ['export function f(a«: string | undefined¦?: string») {}'],
    ['export function f(a: «¦readonly »string[]) {}'],
    ['export function f(a: «readonly ¦»string[]) {}', /^breaking/],
    ['export function f(...a: «string¦number»[]) {}', /^breaking/],
    ['export function f(): string«¦ | undefined» {}', /^breaking.*result/],
    ['export function f(): «void¦string» {}'],
    ['export function f(): «string¦Promise<string>» {}', /^breaking/],
    ["export function f(): 'a' | 'b'«¦ | 'c'» {}", /^notice/],
    ['export function f()«: string¦» { return g() }'],
    ["import type { A, B } from 'foreign'; export function f(a: «A¦B») {}"],
    ['type Id = string; export function f(a: «string¦Id») {}'],
    ['type Id = «string¦number»; export function f(a: Id) {}', /^breaking/],
    ['«export function f(a: string) {}¦export const f = (a: string) => {}»'],
    ['export function f«<T>(a: T): T¦<U>(a: U): U» {}'],
    ['export function f«(a: string)¦<T extends string>(a: T)» {}'],
    ['export function f<T«¦ extends string»>(a: T) {}', /^breaking.*narrows/],
    ['export function f<T>(a: T): T«¦ | undefined» {}', /^breaking/],
    ['export function f(a: string); export function f(a: number); export function f(a«¦, b») {}'],
    ['export function f(done: (a: string«¦, b: number») => void) {}'],
    ['export function f(done: (a: string«, b: number¦») => void) {}', /^breaking.*`b` is removed/],
    ['type F = («a: string¦») => void; export const f: F = make()', /^breaking.*no longer takes `a`/],
  ])
})

describe('object types', () => {
  const given = 'export function f(a: Sail) {}'
  const received = 'export function f(): Sail {}'
  table([
    [`export interface Sail { a: 1«¦; b: 1» } ${given}`, /^breaking.*`Sail`.*gains the property `b`/],
    [`export interface Sail { a: 1«¦; b: 1» } ${received}`],
    [`export interface Sail { a: 1«¦; b: 1» } ${given} ${received.replace('f(', 'g(')}`, /^notice/],
    ['export interface Sail { a: 1«¦; b: 1» } export function on(each: (a: Sail) => void) {}'],
    ['export interface Sail { a: 1«¦; b: 1» } export function f() { return g() as Sail }', /^notice/],
    ['export interface Sail { a: 1«¦; b: 1» }', /^breaking/],
    [`interface Sail { a: 1«¦; b: 1» } ${given}`, /^breaking.*`f`.*`b` is now required/],
    [`interface Sail { a: 1«¦; b: 1» } ${received}`],
    [`interface Sail { a: 1«; b?: 1¦» } ${given}`, /^breaking.*`b` is removed/],
    [`interface Sail { next: Sail; a: «1¦2» } ${received}`, /^breaking/],
    [`export interface Sail { a«¦?»: string } ${given}`],
    [`export interface Sail { a«¦?»: string } ${received}`, /^breaking/],
    [`export interface Sail { a«?¦»: string } ${received}`],
    [`export interface Sail { on?(a: 1«¦, b: 1»): void } ${given}`],
    [`export interface Sail { on(a: 1«¦, b: 1»): void } ${received}`, /^breaking/],
    [`export «interface Sail¦type Sail =» { a: 1 }; ${given}`],
    [`interface Base { a: 1 } export interface Sail «{ a: 1 }¦extends Base {}» ${given}`],
    [`interface Base { a: 1; b: 1 } export type Sail = Omit<Base, 'a'«¦ | 'b'»>; ${received}`, /^breaking.*`Sail.b`/],
    [
      'export type Sail = «{ a: 1 }¦{ b: 1 } & Mapped<X>»; type Mapped<T> = { [K in keyof T]: 1 }; export const a: Sail',
    ],
    ["type Key = 'a'«¦ | 'b'»; export function f(a: Partial<Record<Key, 1>>) {}"],
    ["export type Rig = 'a'« | 'b'¦»; export function f(a: Rig) {}", /^breaking.*`Rig`/],
    ["export type Rig = 'a'«¦ | 'b'»; export function f(a: Rig) {}"],
    [`export interface Sail { on?(a: 1«¦, b: 1»): void } ${received}`],
    [`interface Sail { on?: (a: 1«¦, b: 1») => void } ${received}`, /^notice/],
    ['export interface Jib extends Sail {} export interface Sail { «a: 1¦» }', /^breaking.*`Sail.a`/],
    [
      `export interface Sail { a: 1«¦; b: 1» } ${received} export type Props = Sail & { c: 1 }; export function g(a: Props) {}`,
      /^notice: The interface `Sail`/,
    ],
    [`export interface Sail { a: 1; b«¦?»: 1 } ${given} export function g(): Sail {}`],
    [
      'export type A = { «a?: 1¦» }; export type B = { b: 1 }; export function f(a: Partial<A & B>) {}',
      /^breaking.*`A.a`/,
    ],
    ['export «type Sail = { a: 1; b: 1 }¦function Sail() {}»', /^breaking.*no longer a type/],
    ['type Box<T> = { a: T }; export function f(a: Box<«string¦number»>) {}', /^breaking/],
    ['type Box<T> = { a: T«¦; b: T» }; export function f(a: Box<string>) {}', /^breaking.*`b` is now required/],
    ['export function f(): Record<string, «string¦number»> {}', /^breaking/],
    ["type A = { a: 1; b: 1 }; export function f(): Pick<A, 'a'« | 'b'¦»> {}", /^breaking.*`b` is removed/],
    ['export interface Sail<T«¦, U»> {}', /^breaking.*type parameter `U`/],
    ['export interface Sail<T = «any¦string»> { a: T }', /^breaking.*default of `T`/],
    [
      'export interface State { a: 1«¦; b: 1» } interface Options { on?: (a: State) => void; c?: 1«¦ | 2» } export function f(a: Options): Options {}',
    ],
  ])
})

describe('classes', () => {
  table([
    ['export class Sail { «¦private »a() {} }', /^breaking.*`Sail.a`.*removed/],
    ['export class Sail { «¦protected »a() {} }', /^breaking.*protected/],
    ['export class Sail { «private a() {} #b = 1; _c = 1¦» }'],
    ['export class Sail { «¦constructor(a: string) {}» }', /^breaking.*now requires `a`/],
    ['export class Sail { «¦private »constructor() {} }', /^breaking/],
    ['export class Sail { «a: string¦constructor(public a: string = "") {}» }'],
    ['export class Sail { «readonly a: string¦get a(): string {}» }'],
    ['export class Sail { «a(b: 1) {}¦a = (b: 1) => {}» }'],
    ['export class Sail { «static ¦»a() {} }', /^breaking/],
    ['export «¦abstract »class Sail {}', /^breaking.*subclass/],
    ['export abstract class Sail { «¦abstract a(): void» }', /^breaking.*subclasses lack/],
    ['class Base { «¦a() {} static b() {}» } export class Sail extends Base { «a() {} static b() {}¦» }'],
    ['class Base { «a() {}¦» } export class Sail extends Base {}', /^breaking.*`Sail.a`/],
    ['export class Leak extends Error { «message: string; constructor(a: string) {}¦» }'],
    ['class Mast { a() {} «¦b() {}» } export function f(a: Mast) {}'],
  ])
})

describe('CommonJS', () => {
  table(
    [
      ['exports.a = 1; «module.exports.b = 2¦»', /^breaking.*`b`/],
      ['«exports.a = a¦module.exports = { a }»; function a() {}'],
      ['«const api = { a }; module.exports = api¦export { a }»; function a() {}'],
      ['«module.exports =¦export default» function (a) {}'],
      ['module.exports = function (a«, b¦») {}', /^breaking.*no longer takes `b`/],
      ['module.exports = function (a«¦, b») {}'],
      ['module.exports = function (a«, unused¦») { return a }'],
      ['module.exports = function («¦a») { return «arguments[0]¦a» }'],
      ['module.exports = function («a¦») { return arguments[0] }'],
      ['module.exports = Sail; «Sail.prototype.a = function () {};¦» function Sail() {}', /^breaking.*\.a`/],
      ['module.exports = Sail; «function Sail() {}; Sail.prototype.a = function () {}¦class Sail { a() {} }»'],
      ['var app = (module.exports = {}); «app.use = function () {}¦»', /^breaking.*`use`/],
      ["«exports.a = 1¦for (const name of ['a']) exports[name] = 1»"],
      ['«exports.a = 1¦Object.assign(exports, more)»', /^notice/],
      ['«exports.a = 1¦const api = module.exports; api.a = 1»', /^notice/],
    ],
    'src/index.js',
  )
})

test('a library that is only rearranged has no finding, and one that loses a name has one', async () => {
  const forms = [
    (name) => `export function ${name}(a: string): void {}`,
    (name) => `export const ${name} = (b: string): void => {}`,
    (name) => `type In${name} = string\nfunction own${name}(c: In${name}): void {}\nexport { own${name} as ${name} }`,
  ]
  const library = (choices, end) => ({
    ...PACKAGE,
    'src/index.ts': choices
      .map(([, isStar], at) => `export ${isStar ? '*' : `{ f${at} }`} from './m${at}.js'`)
      .join(end),
    ...Object.fromEntries(
      choices.map(([form], at) => [`src/m${at}.ts`, `\uFEFF${forms[form](`f${at}`).replaceAll('\n', end)}`]),
    ),
  })
  const choices = fc.array(fc.tuple(fc.nat(2), fc.boolean()), { minLength: 4, maxLength: 4 })
  await fc.assert(
    fc.asyncProperty(choices, choices, fc.nat(1), async (before, after, lost) => {
      const { findings } = await reportOn(library(before, '\n'), library(after.slice(0, 4 - lost), '\r\n'))
      expect(findings.map(({ message }) => message.split('`')[1])).toEqual(lost ? ['f3'] : [])
    }),
    { seed: 14, numRuns: 40 },
  )
})

test('a type whose entry point is renamed is not told of under each of its users', async () => {
  const side = (entry, member) => ({
    'package.json': JSON.stringify({ name: 'ship', exports: { '.': './src/index.ts', [entry]: './src/sail.ts' } }),
    'src/index.ts': "import type { Sail } from './sail'; export function make(): Sail {}",
    'src/sail.ts': `export class Sail { ${member}() {} }`,
  })
  const report = await reportOn(side('./a', 'hoist'), side('./b', 'reef'))
  expect(report.findings.map(({ rule }) => rule)).toEqual(['package'])
})

test('a CommonJS class that extends a required one is known whole', async () => {
  const side = (own, inherited) => ({
    'package.json': JSON.stringify({ name: 'ship', main: 'index.js' }),
    'index.js': `const Rig = require('./rig'); class Sail extends Rig { ${own} }; module.exports = { Sail }`,
    'rig.js': `module.exports = class Rig { ${inherited} }`,
  })
  const report = await reportOn(side('hoist() {} reef() {}', ''), side('', 'hoist() {}'))
  expect(report.findings).toMatchObject([{ severity: 'breaking', message: expect.stringContaining('`Sail.reef`') }])
})
