import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'

const manifest = (more = '', name = 'ship') =>
  `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${more}`
const CARGO = manifest(
  '[dependencies]\nsea = "1"\n[features]\ndefault = ["std"]\nstd = []\nsail = []\nfull = ["sail"]\n',
)
const crate = (source) => ({ 'Cargo.toml': CARGO, ...(typeof source === 'string' ? { 'src/lib.rs': source } : source) })

async function findings(base, head, settings?) {
  const report = await reportOn(crate(base), crate(head), settings)
  expect(report.skipped).toEqual([])
  return report.findings.filter(({ rule }) => rule === 'api')
}

/** `[[old|new]]` marks what changes. */
const sides = (source: string) => ['$1', '$2'].map((side) => source.replace(/\[\[(.*?)\|(.*?)\]\](?!\])/gs, side))
const told = async (source: string) => {
  const [base, head] = sides(source)
  // The hidden function makes the whole crate be read, whatever the outline says.
  const [found, thorough] = await Promise.all([findings(base, head), findings(`${base}\npub fn __x() {}`, head)])
  expect(found.map(({ message }) => message)).toEqual(thorough.map(({ message }) => message))
  return found.map(({ severity, message }) => `${severity}: ${message}`)
}
const SEALED = 'mod private { pub trait Sealed {} }'
const CFG_SAIL = 'macro_rules! cfg_sail { ($($i:item)*) => { $(#[cfg(feature = "sail")] $i)* } }'

describe('a Rust crate', () => {
  it.each([
    ['[[pub|pub(crate)]] fn hoist() {}', 'function `ship::hoist` is removed'],
    ['[[pub struct A { pub x: u8 } impl A { pub fn f() {} }|]]', 'struct `ship::A` is removed'],
    ['[[pub |]]mod a { pub fn f() {} }', 'module `ship::a` is removed, with `f`'],
    ['mod a { pub fn f() {} } [[pub use a::f as g;|]]', '`ship::g` is removed'],
    ['mod a { pub use crate::b::*; } mod b { pub use crate::a::*; [[pub fn f() {}|]] } pub use a::*;', '`ship::f`'],
    ['mod a { pub fn f() {} } pub use a::*; [[|fn f() {}]]', '`ship::f` is removed'],
    ['pub mod f {} [[pub fn f() {}|]]', 'function `ship::f` is removed'],
    ['#[doc(hidden)] pub mod a { [[pub fn f() {}|]] } [[pub use a::f;|]]', '`ship::f` is removed'],
    ['mod a { pub fn f() {} } mod b { #[doc(hidden)] pub use crate::a::f; } [[pub use b::f;|]]', '`ship::f`'],
    ['#[derive(Hash)] pub struct A; [[impl A { pub fn hash(&self) -> u8 {} }|]]', '`ship::A::hash` is removed'],
    [
      'pub trait T { fn f(&self, a: u8) {} } pub struct A; impl T for A {} [[impl A { pub fn f(&self) {} }|]]',
      '`ship::A::f` is removed',
    ],
    ['[[pub use sea::Wave;|]]', '`ship::Wave` is removed'],
    ['mod a { [[#[macro_export]|]] macro_rules! m { () => {} } }', 'macro `ship::m` is removed'],
    ['#[proc_macro_derive([[A|B]])] #[proc_macro_error] pub fn a(t: T) -> T {}', 'macro `ship::A` is removed'],
    ['cfg_sail! { [[pub fn f() {}|]] pub fn g() {} }', '`ship::f` is removed'],
    ['cfg_if! { if #[cfg(unix)] { pub fn g() {} } else { [[pub fn f() {}|]] } }', '`ship::f` is removed'],
    ['pub struct A; impl A { [[pub fn f(&self) {}|]] }', 'method `ship::A::f` is removed'],
    ['pub struct A; mod b { impl super::A { [[pub const N: u8 = 1;|]] } }', '`ship::A::N` is removed'],
    ['pub fn f(a: u8[[|, b: u8]]) {}', 'now requires `b`'],
    ['pub fn f(a: [[u8|u16]]) {}', 'changes the type of `a` from `u8` to `u16`'],
    ['pub fn f(a: [[impl Into<String>|String]]) {}', 'changes the type of `a`'],
    ['pub fn f(a: &[[|mut ]]u8) {}', 'changes the type of `a`'],
    ['pub fn f(a: impl Fn(u8[[|, u8]]) + Send) {}', 'changes the type of `a`'],
    ['pub fn f<T>(a: T) where T: Clone[[| + Send]] {}', 'the bound `Send`'],
    ['pub struct A; pub struct B; mod m { use crate::[[A|B]] as C; pub fn f() -> C {} } pub use m::f;', 'result'],
    ['pub [[|async ]]fn f() -> u8 {}', 'changes its result'],
    ['pub [[async |]]fn f() -> u8 {}', 'changes its result'],
    ['pub type Id = [[u32|u64]]; pub fn f(id: Id) {}', 'type alias `ship::Id` changes its type'],
    ['pub [[|unsafe ]]fn f() {}', 'is now `unsafe`'],
    ['pub [[const |]]fn f() {}', 'is no longer `const`'],
    ['pub struct A; impl A { pub fn f(&[[|mut ]]self) {} }', 'now takes `&mut self` in place of `&self`'],
    ['pub struct A; impl A { pub fn f([[&|]]self) {} }', 'now takes `self`'],
    ['pub enum E { A, [[|B]] }', 'gains the variant `B`'],
    ['pub enum E { A { x: u8, [[|y: u8]] } }', 'variant `ship::E::A` gains the field `y`'],
    ['pub enum E { A[[|()]] }', 'is no longer a unit variant'],
    ['pub enum E { A = [[1|2]] }', 'changes its discriminant from 1 to 2'],
    ['[[|#[non_exhaustive]]] pub enum E { A }', 'is now `#[non_exhaustive]`'],
    ['pub struct A { pub x: u8, [[|y: u8]] }', 'its field `y` is private'],
    ['pub struct A(pub [[u8|i8]], u8);', 'field `ship::A::0` changes its type'],
    ["pub struct A[[|<'a>]] { x: u8 }", 'takes 1 lifetime in place of 0'],
    ['[[#[repr(C)]|]] pub struct A { pub x: u8 }', 'is no longer `#[repr(C)]`'],
    ['pub struct A { x: [[std::sync::Arc|std::rc::Rc]]<u8> }', 'is no longer `Send` and is no longer `Sync`'],
    ['#[derive(Debug[[, Clone|]])] pub struct A;', 'no longer implements `Clone`'],
    ['#[derive(Archive)] pub struct A; [[impl std::ops::Not for A {}|]]', 'no longer implements `Not`'],
    ['pub struct A; impl From<u8> for A {} [[impl From<i8> for A {}|]]', 'no longer implements `From<i8>`'],
    ['pub struct A; [[impl From<A> for String {}|]]', 'no longer implements `From<A>` for `String`'],
    ['pub trait T {} [[impl T for u8 {}|]]', 'is no longer implemented for `u8`'],
    ['pub struct A; impl Iterator for A { type Item = [[u8|i8]]; }', 'changes `Iterator::Item`'],
    ['pub trait T { [[|fn f(&self);]] }', 'gains the method `f`'],
    ['pub trait T { fn f(&self)[[ {}|;]] }', 'now requires the method `f`'],
    ['pub trait T { fn f(&self)[[| -> u8]]; }', "users' implementations must match"],
    ['pub trait T: Send { [[|fn f(&self);]] } impl<U: std::ops::Deref> T for U {}', 'gains the method `f`'],
    ['pub mod prelude { pub use crate::a::*; } pub mod a { [[pub fn f() {}|]] }', '`ship::a::f` is removed'],
    ['pub enum E { A, [[|B]] } pub type F = E;', 'enum `ship::E` gains the variant `B`'],
    ['mod a { pub enum E { A, [[|B]] } } pub type F = a::E;', '`ship::F` gains the variant `B`'],
    ['pub trait T[[|: Send]] {}', 'now requires `Send`'],
    ['pub trait T[[: Send|]] {}', 'no longer implies `Send`'],
    [`${SEALED} pub trait T[[|: private::Sealed]] {}`, 'is now sealed'],
    ['pub trait T { [[|fn f<U>(&self, u: U) {}]] }', 'can no longer be used as `dyn`'],
    ['[[|#[cfg(feature = "sail")]]] pub mod a { pub fn f() {} }', '`ship::a` now needs the feature `sail`'],
    [`${CFG_SAIL} [[pub fn f() {}|cfg_sail! { pub fn f() {} }]]`, 'now needs the feature `sail`'],
    ['#[cfg(feature = "[[sail|full]]")] pub fn f() {}', 'now needs the feature `full`'],
    ['[[|#[cfg(test)]]] pub fn f() {}', 'is removed'],
  ])('breaks its users: %s', async (source, message) => {
    const found = await told(source)
    expect(found).toEqual([expect.stringContaining(message)])
    expect(found[0]).toMatch(/^breaking/)
  })

  it.each([
    '[[|#[cfg(feature = "std")]]] pub fn f() {}',
    '[[|#[cfg(unix)]]] pub fn f() {}',
    '[[#[cfg(feature = "unstable-sail")] pub fn f() {}|]]',
    '[[#[instability::unstable(feature = "f")] pub fn f() {}|]]',
    '[[/// This API is experimental.\npub fn f() {}|]]',
    'pub use sea::*; [[pub fn f() {}|]]',
    'pub fn f(a: [[u32|sea::Depth]]) {}',
    'pub fn f()[[| -> u8]] {}',
    'pub struct A; impl [[sea::HttpBody|sea::Body]] for A {}',
    '#[derive(Clone, Copy)] pub struct A; impl A { pub fn f([[&|]]self) {} }',
  ])('is only noted: %s', async (source) => {
    expect(await told(source)).toEqual([expect.stringMatching(/^notice/)])
  })

  it.each([
    '[[pub fn f() {}|mod a { pub fn g() {} } pub use a::{g as f};]]',
    '[[pub struct A;|pub use sea::A;]]',
    '[[pub use sea::f;|pub fn f() {}]]',
    'mod a { pub use crate::c::*; } mod b { pub use crate::c::*; } mod c { pub use crate::d::*; } mod d { pub fn f() {} } [[|use a::*;]] pub use b::*;',
    'mod a { [[pub fn f() {}|]] }',
    '[[#[doc(hidden)] pub fn f() {}|]]',
    'pub mod a { #![doc(hidden)] [[pub fn f() {}|]] }',
    'pub enum E { A, [[|#[doc(hidden)]]] B }',
    '[[#[cfg(test)] pub mod tests {}|]]',
    '[[pub struct A; impl A { pub fn f() {} }|pub struct B; impl B { pub fn f() {} } pub type A = B;]] pub fn g(a: [[A|B]]) {}',
    'pub struct A; impl A { pub fn f() -> [[A|Self]] {} }',
    "pub fn f[[<'a>|]](a: &[['a |]]str) {}",
    'pub fn f(a: [[String|impl Into<String>]]) {}',
    'pub fn f[[|<S: AsRef<str>>]](a: [[&str|S]]) {}',
    'pub fn f(a: &[[Vec<u8>|[u8]]], b: &[[mut |]]u8) {}',
    'pub fn f<T: [[Copy|Clone]]>(a: T) {}',
    "pub fn f<S>(a: S) where [[for<'a> S: |S: for<'a> ]]PartialEq<&'a str> {}",
    'pub struct Path; pub fn f(a: &[[crate::|]]Path) {}',
    'use std::io; pub fn f() -> [[io::Result<u8>|Result<u8, std::io::Error>]] {}',
    'pub struct E; type R<T> = Result<T, E>; pub fn f() -> [[R<u8>|core::result::Result<u8, crate::E>]] {}',
    'pub [[async fn f() -> u8|fn f() -> impl std::future::Future<Output = u8> + Send]] {}',
    'pub struct A[[|<T = u8>]] { pub x: [[u8|T]] }',
    'pub struct A; impl A { pub fn f([[&mut |&]]self) {} }',
    '#[non_exhaustive] pub enum E { A, [[|B]] }',
    '[[|#[cfg_attr(feature = "unstable-v5", non_exhaustive)]]] pub enum E { A }',
    'pub struct A { x: u8, [[|pub y: u8]] }',
    `${SEALED} pub [[|unsafe ]]trait T: private::Sealed { [[|fn f(&self);]] }`,
    'pub trait T { [[|fn f(&self) {}]] }',
    'pub fn f<T>(a: T) where [[u8: TryFrom<T>|T: TryInto<u8>]] {}',
    '#[cfg(feature = "[[renamed|sail]]")] pub fn f() {}',
    'pub trait T: Send {} [[|impl<U: std::ops::DerefMut> T for U {}]]',
    'pub trait T: Iterator { [[|fn f(&self);]] } impl<U: Iterator + ?Sized> T for U {}',
    '[[#[derive(Clone)]|]] pub struct A; mod b { [[|impl Clone for crate::A {}]] }',
    'pub struct A; [[impl From<&str> for A {}|impl<T: Into<String>> From<T> for A {}]]',
    'pub struct A; impl [[Into<u8> for A|From<A> for u8]] {}',
    'pub struct A; [[unsafe impl Send for A {}|]]',
    '[[|#[derive(thiserror::Error)]]] pub struct E(u8); [[impl std::fmt::Display for E {}|]]',
    'pub struct A; pub trait T { fn f(&self) {} } impl T for A {} [[impl A { pub fn f(&self) {} }|]]',
    'macro_rules! make { ($n:ident) => { pub struct $n; } } [[pub struct A;|make!(A);]]',
    'pub struct A; macro_rules! m { ($t:ty) => { impl Clone for $t {} } } [[impl Clone for A {}|m!(A);]]',
    'pub struct A; impl A { [[pub fn f() {}|getter!(f);]] }',
    '[[pub fn f() {}|include!("made.rs");]]',
    '[[pub fn f() {}|pub gen fn f() -> u8 {}]] pub fn g() {}',
    '[[pub fn f() {}|#[cfg(unix)] pub fn f() {} #[cfg(not(unix))] pub fn f() {}]]',
    '#[cfg(feature = "std")] pub fn f() {} [[#[cfg(not(feature = "std"))] fn g() {}|]]',
    '#[cfg(unix)] pub fn f() {} [[#[cfg(windows)] pub fn f(a: u8) {}|]] [[|#[cfg(windows)] pub fn f() {}]]',
    '#[cfg([[not(no_atomics)|target_has_atomic = "ptr"]])] pub fn f() {}',
    '#[cfg(feature = "[[full|sail]]")] pub fn f() {}',
    `${CFG_SAIL} [[#[cfg(feature = "sail")] pub fn f() {}|cfg_sail! { pub fn f() {} }]]`,
    '[[|#[cfg(feature = "sail")]]] pub mod a { [[#[cfg(feature = "sail")]|]] pub fn f() {} }',
  ])('breaks nobody: %s', async (source) => {
    expect(await told(source)).toEqual([])
  })
})

describe("a crate's files", () => {
  const WORKSPACE =
    '[workspace]\n[workspace.package]\npublish = false\n[workspace.dependencies]\nhull = { path = "hull" }\n'
  const removing = (path, rest, settings?) =>
    findings({ ...rest, [path]: 'pub fn f() {}' }, { ...rest, [path]: '' }, settings)

  it.each([
    ['src/lib.rs', { 'Cargo.toml': manifest('publish = false') }, undefined],
    ['src/lib.rs', { 'Cargo.toml': manifest('publish = ["ours"]', 'tall-ship') }, 'tall_ship::f'],
    ['src/lib.rs', { 'Cargo.toml': manifest('[lib]\ncrate-type = ["cdylib"]') }, undefined],
    ['a/src/lib.rs', { 'Cargo.toml': WORKSPACE, 'a/Cargo.toml': manifest('publish.workspace = true') }, undefined],
    ['a/src/lib.rs', { 'Cargo.toml': WORKSPACE, 'a/Cargo.toml': manifest() }, 'ship::f'],
    ['boat.rs', { 'Cargo.toml': manifest('[lib]\nname = "boat"\npath = "boat.rs"') }, 'boat::f'],
    ['src/a.rs', { 'src/main.rs': 'pub mod a;' }, undefined],
    ['src/a.rs', { 'src/lib.rs': '' }, undefined],
    ['src/a/b/mod.rs', { 'src/lib.rs': 'pub mod a;', 'src/a.rs': 'pub mod b;' }, 'ship::a::b::f'],
    ['src/x/y.rs', { 'src/lib.rs': '#[path = "x/z.rs"] pub mod a;', 'src/x/z.rs': 'pub mod y;' }, 'ship::a::y::f'],
    ['src/a/b.rs', { 'src/lib.rs': 'pub mod a { cfg_sail! { pub mod b; } }' }, 'ship::a::b::f'],
    ['src/a.rs', { 'src/lib.rs': '#[path = "lib.rs"] pub mod again; pub mod a;' }, 'ship::a::f'],
  ])('%s among %j promises %s', async (path, rest, name) => {
    const found = await removing(path, rest)
    expect(found.map(({ message }) => /`(.*?)`/.exec(message)?.[1])).toEqual(name ? [name] : [])
  })

  it('promises an unpublished crate that the settings name', async () => {
    const rest = { 'Cargo.toml': manifest('publish = false') }
    expect(await removing('src/lib.rs', rest, { public: ['src/**'] })).toHaveLength(1)
  })

  it('follows an item into another crate of the workspace', async () => {
    const rest = {
      'Cargo.toml': WORKSPACE,
      'ship/Cargo.toml': manifest('[dependencies]\nhull.workspace = true'),
      'hull/Cargo.toml': manifest('', 'hull'),
    }
    const base = { ...rest, 'ship/src/lib.rs': 'pub fn f(a: u8) {}\npub fn g() {}', 'hull/src/lib.rs': '' }
    const head = { ...rest, 'ship/src/lib.rs': 'pub use hull::*;', 'hull/src/lib.rs': 'pub fn g() {}\npub fn f() {}' }
    expect(await findings(base, head)).toMatchObject([
      { path: 'hull/src/lib.rs', line: 2, message: expect.stringContaining('`ship::f` no longer takes `a`') },
    ])
  })

  it('puts a lost impl on its own line, with CRLF and a BOM too', async () => {
    const files = (impl) => ({
      'src/lib.rs': '\uFEFFmod a;\r\n/// A ship.\r\npub struct A;\r\n',
      'src/a.rs': `use crate::A;\r\n\r\n${impl}fn f() {}\r\n`,
    })
    expect(await findings(files('impl Clone for A {}\r\n'), files(''))).toMatchObject([{ path: 'src/a.rs', line: 3 }])
  })

  it.each([
    ['pub fn f() {', '{ is never closed'],
    ['<<<<<<< ours\n', 'a merge conflict'],
    ['/* /* */', 'a comment is never closed'],
    ['('.repeat(200), 'brackets nest'],
  ])('skips %j by name', async (source, reason) => {
    const report = await reportOn(crate('pub fn f() {}'), crate(source))
    expect(report.findings).toEqual([])
    expect(report.skipped).toMatchObject([{ path: 'src/lib.rs', reason: expect.stringContaining(reason) }])
  })

  it.each([
    ['pub fn f() { [[1|r#"}"#; \'{\']] } [[fn g() {}|]] [[|pub fn h() {}]]', 1],
    ['[[pub fn f() {}|]]', 3],
  ])('reads %s in %i rounds', async (source, rounds) => {
    const rest = { 'src/lib.rs': 'pub mod a;', 'src/a.rs': 'pub mod b;', 'src/a/b.rs': 'pub mod c;' }
    const [base, head] = sides(source).map((text) => crate({ ...rest, 'src/a/b/c.rs': text }))
    const change = changeOf(base, head)
    await checkCompatibility(change)
    expect(change.rounds).toHaveLength(rounds)
  })

  it('reports a function as removed just when no chain of globs leads to it any more', async () => {
    const edges = fc.array(fc.tuple(fc.nat(4), fc.nat(4), fc.boolean()), { maxLength: 14 })
    const source = (all) =>
      `pub use m0::*;${[0, 1, 2, 3, 4]
        .map((at) => {
          const globs = all
            .filter(([from]) => from === at)
            .map(([, to, isPub]) => `${isPub ? 'pub ' : ''}use crate::m${to}::*;`)
          return `mod m${at} { ${globs.join('')} pub fn f${at}() {} }`
        })
        .join('\n')}`
    const reached = (all) => {
      const found = new Set([0])
      for (const at of found) for (const [from, to, isPub] of all) if (from === at && isPub) found.add(to)
      return [...found]
    }
    const property = fc.asyncProperty(edges, edges, async (base, head) => {
      const names = (await findings(source(base), source(head))).map(
        ({ message }) => /::f(\d)` is removed/.exec(message)?.[1],
      )
      expect(new Set(names)).toEqual(
        new Set(
          reached(base)
            .filter((at) => !reached(head).includes(at))
            .map(String),
        ),
      )
    })
    await fc.assert(property, { seed: 14, numRuns: 150 })
  })
})

describe('a required member behind a Cargo feature', () => {
  const TRAIT = 'pub trait T { [[|#[cfg(feature = "oar")] fn row(&self);]] }'
  it.each([
    ['notice', '[[|oar = [] ]]', TRAIT],
    ['notice', '[[|oar = []\nboat = ["oar"] ]]', TRAIT],
    ['notice', '[[|oar = [] ]]', 'pub enum E { A, [[|#[cfg(feature = "oar")] B]] }'],
    ['breaking', 'oar = []', TRAIT],
    ['breaking', '[[|oar = []\ndefault = ["oar"] ]]', TRAIT],
    ['breaking', '[[full = [] |oar = []\nfull = ["oar"] ]]', TRAIT],
    ['breaking', '[[|oar = [] ]]', 'pub trait T { [[|#[cfg(any(unix, feature = "oar"))] fn row(&self);]] }'],
  ])('is %s with %j', async (severity, features, source) => {
    const [base, head] = sides(source).map((text, at) => ({
      'src/lib.rs': text,
      'Cargo.toml': manifest(`[features]\n${sides(features)[at]}\n`),
    }))
    expect((await findings(base, head)).map((finding) => finding.severity)).toEqual([severity])
  })
})
