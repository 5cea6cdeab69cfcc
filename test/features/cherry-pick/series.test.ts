import { expect, test } from 'vitest'
import { picksOf } from '../../../src/features/cherry-pick/series.js'

/** `a'` is `a` rebased: the same author, date and message. */
const commit = (sha: string, ...parents: string[]) => ({
  sha,
  parents,
  author: { name: 'rita', email: 'rita@example.com', date: '2026-01-01T00:00:00Z' },
  message: sha.replace("'", ''),
})
const [a, b, c] = [commit('a', 'old'), commit('b', 'a'), commit('c', 'b')]
const catchUp = commit('catch-up', 'b', 'tip')
const many = Array.from({ length: 21 }, (_, at) => commit(`n${at + 1}`, `n${at}`))

test.each([
  ['a merge', [a, b], [commit('m', 'tip', 'b')], ['old..a a..b', 'tip..m']],
  ['a merge of a branch with a merge', [a, b, catchUp], [commit('m', 'tip', 'catch-up')], ['tip..m']],
  ['a merge of very many', many, [commit('m', 'tip', 'n21')], ['tip..m']],
  ['a squash', [a, b], [commit('s', 'tip'), commit('tip', 'old')], ['tip..s']],
  ['a rebase that dropped one', [a, b, c], [commit("c'", "a'"), commit("a'", 'tip')], ["tip..a' a'..c'", "tip..c'"]],
  ['a rebase onto a look-alike', [a], [commit("a'", 'a'), a], ["a..a'"]],
  ['a fast-forward', [a, b], [b, a], ['old..a a..b', 'old..b']],
  ["a merge inside another's", [a, b], [commit('m', 'tip', 'c')], ['old..a a..b', 'old..b']],
  ['a fast-forward to a merge', [a, b, catchUp], [catchUp], undefined],
])('%s', (_, commits, history, expected) => {
  const merge = { commit: history[0]!, history, commits, headSha: commits.at(-1)!.sha }
  const attempts = picksOf(merge, { number: 1, title: 'Mend' })?.attempts
  expect(attempts?.map((series) => series.map(({ from, to }) => `${from}..${to}`).join(' '))).toEqual(expected)
})
