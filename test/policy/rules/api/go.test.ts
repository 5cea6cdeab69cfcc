import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'

const library = (source) => ({ 'go.mod': 'module example.com/ship\n', 'ship.go': `package ship\n\n${source}\n` })

async function judge(before, after) {
  const { findings, skipped } = await reportOn(library(before), library(after))
  expect(skipped).toEqual([])
  return findings.map(({ severity, message }) => `${severity}: ${message.replaceAll('example.com/ship.', '')}`)
}

const BREAKING = [
  ['func F[T any](t []T) {}', 'func F[T any](t map[int]T) {}', 'changes the type of `t`'],
  ['func Hoist() {}', '', 'The function `Hoist` is removed.'],
  ['type Sail struct{ Area int }\nfunc (Sail) Reef() {}', '', 'The struct `Sail` is removed.'],
  ['type Sail int\nfunc Set(s Sail) {}', 'type Sheet int\nfunc Set(s Sheet) {}', '`Sail` is removed.'],
  ['func F(a, b int) {}', 'func F(a, b, c int) {}', 'now requires `c`'],
  ['func F(a int) {}', 'func F(a string) {}', 'changes the type of `a` from `int` to `string`'],
  ['func F(a int) {}', 'func F(a ...int) {}', 'makes `a` variadic'],
  ['func F() int', 'func F() (int, error)', 'changes its result'],
  ['var F func()', 'func F() {}', 'is no longer a variable'],
  ['const N = 1', 'var N = 1', 'is no longer a constant'],
  ['const N = 1', 'const N int = 1', 'from `untyped int` to `int`'],
  [
    'type K int\nconst (\nA K = iota\nB\n)',
    'type K int\nconst (\nA K = iota\nB string = ""\n)',
    '`B` changes its type',
  ],
  ['var D = &T{}\ntype T struct{}', 'var D = T{}\ntype T struct{}', 'from `*T` to `T`'],
  ['type T int\nfunc (T) M() {}', 'type T int\nfunc (*T) M() {}', 'now needs a pointer receiver'],
  ['type T struct{ e }\ntype e int\nfunc (e) M() {}', 'type T struct{ e }\ntype e int', '`T.M` is removed'],
  ['type T struct{ E }\ntype E int\nfunc (E) M() {}', 'type T struct{ E }\ntype E int', '`E.M` is removed'],
  ['type T struct{ E }\ntype E struct{ A int }', 'type T struct{}\ntype E struct{ A int }', '`T.E` is removed'],
  ['type T struct{ A int }', 'type T struct{ e }\ntype e struct{ A int }', 'no longer be set in a struct literal'],
  ['type Key struct{ A int }', 'type Key struct{ A int; b []int }', 'can no longer be compared'],
  ['type I interface{ A() }', 'type I interface{ A(); B() }', 'gains the method `B`'],
  ['type I interface{ A() }', 'import "io"\ntype I interface{ A(); io.Closer }', 'gains the method `Close`'],
  ['type I interface{ A() }', 'type I interface{ A(); seal() }', 'gains the method `seal`'],
  ['type I interface{ A() }', 'type I interface{ A(o ...int) }', "users' implementations must match"],
  ['type I interface{ A(n int) }', 'type I interface{ A(n any) }', 'changes the type of `n`'],
  ['type I interface{ is() }\ntype T int\nfunc (T) is() {}', 'type I interface{ is() }\ntype T int', 'implements `I`'],
  ['func F[T any](t T) {}', 'func F[T comparable](t T) {}', 'narrows the type parameter `T`'],
  ['func F[T ~int | ~string](t T) {}', 'func F[T ~int](t T) {}', 'narrows the type parameter `T`'],
  ['type N interface{ ~int | ~uint }', 'type N interface{ ~int }', '`N` changes its type'],
  ['type L[T any] []T', 'type L[K, T any] []T', 'now requires the type parameter `K`'],
  ['type T int\ntype A = T', 'type T int\ntype A T', 'is no longer an alias of `T`'],
  ['type u int\nvar A, B u', 'type u int\ntype v int\nvar A u\nvar B v', '`B` no longer has the same type'],
  [
    'type c int\nfunc (*c) Do() {}\nfunc New() *c',
    'type c int\nfunc New() *c',
    '`c.Do`, which `New` exposes, is removed',
  ],
  ['import "a.io/x"\nvar V x.T', 'import "a.io/x/v2"\nvar V x.T', '`V` changes its type'],
]

test.each(BREAKING)('breaks: %j to %j', async (before, after, text) => {
  const found = await judge(before, after)
  expect(found).toEqual([expect.stringContaining(text)])
  expect(found[0]).toMatch(/^breaking/)
})

const POINTERS = 'type T struct{}\nfunc (*T) A() {}\nfunc (*T) B() {}\n'
const FOREIGN = 'import "a.io/x"\ntype T struct{ x.Base }\n'

const NOTICES = [
  ['type c struct{}\nfunc New() *c', 'type C interface{}\nfunc New() C', 'changes its result'],
  ['func F(a int) {}', 'func F(a int, more ...string) {}', 'gains the variadic parameter `more`'],
  ['import "os"\nfunc F(f *os.File) {}', 'import "io"\nfunc F(f io.Reader) {}', 'changes the type of `f`'],
  ['func F(a int) {}', 'func F[T any](a T) {}', 'changes the type of `a`'],
  ['// F hoists.\n//\n// # Experimental\nfunc F() {}', '', 'marked experimental'],
  ['// This type is still experimental.\ntype T struct{ A int }', 'type T struct{}', 'marked experimental'],
  ['// Methods may be added.\ntype I interface{ A() }', 'type I interface{ A(); B() }', 'gains the method `B`'],
  ['type I interface{ A() }', 'import "a.io/x"\ntype I interface{ A(); x.More }', 'now embeds `x.More`'],
  ['const (\nA = iota\nB\n)', 'const (\nA = iota\nC\nB\n)', 'changes its value from `1` to `2`'],
  ['type Options struct{ A int }', 'type Options struct{ A int; B []int }', 'can no longer be compared'],
  [`${POINTERS}func (T) C() {}`, `${POINTERS}func (*T) C() {}`, 'now needs a pointer receiver'],
  [`${FOREIGN}func (T) Close() {}`, FOREIGN, 'no longer declares `Close`'],
  ['type T struct{ A int }', FOREIGN, 'may now come from `x.Base`'],
  ['import "a.io/x"\nvar V x.T', 'import x "b.io/y"\nvar V x.T', '`V` changes its type'],
  ['type o int\ntype Option func(*o)', 'type o int\ntype Option func(*o) error', '`Option` changes its type'],
]

test.each(NOTICES)('is a notice: %j to %j', async (before, after, text) => {
  const found = await judge(before, after)
  expect(found).toEqual([expect.stringContaining(text)])
  expect(found[0]).toMatch(/^notice/)
})

const QUIET = [
  ['func F(a, b int) (n int) {}', 'func F(x int, y int) int {}'],
  ['func F(v interface{}, b []byte) {}', 'func F(v any, b []uint8) {}'],
  ['import "os"\nvar V os.FileMode', 'import "io/fs"\nvar V fs.FileMode'],
  ['import "k8s.io/api/core/v1"\nvar V v1.Pod', 'import core "k8s.io/api/core/v1"\nvar V core.Pod\nfunc f() {}'],
  ['func F(int) {}', 'var F = f\nfunc f(int) {}'],
  ['import "errors"\nvar E = errors.New("a")', 'var E error = e{}\ntype e struct{}'],
  ['const Version = "1"', 'const Version = "2"'],
  ['type N int32', 'type N int64'],
  ['type T int\nfunc (*T) M() {}', 'type T int\nfunc (T) M() {}'],
  ['type T struct{}\nfunc (T) M() {}', 'type T struct{ e }\ntype e int\nfunc (e) M() {}'],
  ['type T struct{ A int }\nfunc F(T) {}', 'type U struct{ A int }\ntype T = U\nfunc F(U) {}'],
  ['type T[E any] struct{ A E }', 'type U[E any] struct{ A E }\ntype T[E any] = U[E]'],
  ['type T struct{ A int }', 'type U[E any] struct{ A E }\ntype T = U[int]'],
  ['type B[V any] int\ntype v int\ntype A = B[v]', 'type B[V any] int\ntype v[T any] int\ntype A = B[v[int]]'],
  ['type L[T any] []T\nfunc (L[T]) M(T) {}', 'type L[E any] []E\nfunc (L[X]) M(X) {}'],
  ['func F[T ~int](t T) {}', 'type N interface{ ~int | ~uint }\nfunc F[T N](t T) {}'],
  ['func F[T comparable](t T) {}', 'func F[T any](t T) {}'],
  ['type I interface{ A(); seal() }', 'type I interface{ A(); B(); seal() }'],
  ['import "io"\ntype I interface{ io.Closer }', 'type I interface{ Close() error }'],
  ['type c int\nfunc (c) Do() {}\nfunc New() c', 'type Client int\nfunc (Client) Do() {}\nfunc New() Client'],
  ['type c int\nfunc (c) Do() {}', 'type c int'],
  [`${POINTERS}type S struct{ A int }`, `${POINTERS.replace('{}', '{ b []int }')}type S struct{ A, B int }`],
  ['func F() {\n/* } else {\n} }*/\n}\nconst N = 1', 'func F() {}\nconst N = (1)'],
  ['func F(a int) {}', 'func F(a ?int) {}'],
  ['type A = B\ntype B = A\ntype T struct{ *T }', 'type A = B\ntype B = A\ntype T struct{ *T; N int }'],
]

test.each(QUIET)('breaks nobody: %j to %j', async (before, after) => {
  expect(await judge(before, after)).toEqual([])
})

test('exactly the exported names that go are reported, whatever the order and the line ends', async () => {
  const forms = [
    (name) => `func ${name}(a, b int) { _ = "}" }`,
    (name) => `type ${name} struct {\n\tA int\n}`,
    (name) => `var ${name} = map[string]int{"{": 1}`,
    (name) => `const ${name} = true`,
  ]
  const declaration = fc.record({ form: fc.constantFrom(...forms), isExported: fc.boolean(), isKept: fc.boolean() })
  const property = fc.asyncProperty(fc.array(declaration, { maxLength: 8 }), async (list) => {
    const all = list.map((each, at) => ({ ...each, name: `${each.isExported ? 'N' : 'n'}${at}` }))
    const source = (some) => some.map(({ form, name }) => form(name)).join('\n')
    const after = source(all.filter(({ isKept }) => isKept).reverse()).replaceAll('\n', '\r\n')
    const names = (await judge(source(all), after)).map((message) => /`(\w+)` is removed/.exec(message)?.[1])
    const gone = all.filter(({ isExported, isKept }) => isExported && !isKept).map(({ name }) => name)
    expect(new Set(names)).toEqual(new Set(gone))
  })
  await fc.assert(property, { seed: 14, numRuns: 40 })
})

test('a type that doubles at each level is refused', async () => {
  const nested = `type T ${'struct{ A, B '.repeat(30)}int${' }'.repeat(30)}`
  const { skipped } = await reportOn(library('type T int'), library(nested))
  expect(skipped.map(({ reason }) => reason)).toEqual([expect.stringContaining('too large to compare')])
})
