/** Someone who could be asked. Needs are numbered from 0. */
export interface Candidate {
  readonly name: string
  /** The needs that they can meet. */
  readonly meets: readonly number[]
  /** Those of `meets` for which they are a first choice. */
  readonly suits: readonly number[]
}

/** How many needs each of the two searches may look at, in all. */
const SEARCH_BUDGET = 500_000

/**
 * The fewest candidates who meet every need, then those who suit the most, then the earliest in the list.
 * Past the search's budget, it is the best found so far, which is never worse than a greedy choice.
 */
export function smallestCover(candidates: readonly Candidate[]): Candidate[] {
  // Of people who are interchangeable, only the earliest is worth trying.
  const distinct = new Map<string, Candidate>()
  for (const candidate of candidates) {
    const key = `${candidate.meets.join()}/${candidate.suits.join()}`
    if (!distinct.has(key)) distinct.set(key, candidate)
  }
  return new CoverSearch([...distinct.values()]).run()
}

class CoverSearch {
  /** For each need, who can meet it, those who meet the most first. Needs with the least choice come first. */
  readonly #choices: { readonly need: number; readonly candidates: Candidate[] }[] = []
  /** For each need, how many of the chosen meet it. */
  readonly #met: number[] = []
  readonly #places: ReadonlyMap<Candidate, number>
  readonly #chosen = new Set<Candidate>()
  #best: Candidate[] = []
  #bestCost: number[] = []
  #budget = 0

  constructor(private readonly candidates: readonly Candidate[]) {
    this.#places = new Map(candidates.map((candidate, place) => [candidate, place]))
    for (const candidate of candidates.toSorted((a, b) => b.meets.length - a.meets.length)) {
      for (const need of candidate.meets) {
        this.#choices[need] ??= { need, candidates: [] }
        this.#choices[need].candidates.push(candidate)
      }
    }
    this.#choices.sort((a, b) => a.candidates.length - b.candidates.length)
  }

  run(): Candidate[] {
    this.#chooseGreedily()
    // Ties are many, so they get a search of their own and cannot starve the one for a smaller cover.
    for (const saving of [1, 0]) {
      this.#budget = SEARCH_BUDGET
      this.#search(saving, new Set())
    }
    return this.#best
  }

  #chooseGreedily(): void {
    const unmet = (needs: readonly number[]): number => needs.reduce((sum, need) => sum + (this.#met[need] ? 0 : 1), 0)
    for (const { need, candidates } of this.#choices) {
      if (this.#met[need]) continue
      const costs = candidates.map((one) => ({ one, cost: [-unmet(one.meets), -unmet(one.suits), this.#place(one)] }))
      this.#take(costs.reduce((best, next) => (isLess(next.cost, best.cost) ? next : best)).one)
    }
    // Later choices can make an earlier one needless.
    for (const one of this.#chosen) if (one.meets.every((need) => (this.#met[need] ?? 0) > 1)) this.#drop(one)
    this.#keepIfBetter()
    for (const one of this.#chosen) this.#drop(one)
  }

  /** Looks for covers at least `saving` smaller than the best, without those who were tried already. */
  #search(saving: number, tried: Set<Candidate>): void {
    this.#budget -= this.#choices.length
    const open = this.#choices.filter(({ need }) => !this.#met[need])
    if (!open[0]) return this.#keepIfBetter()
    if (this.#chosen.size + this.#atLeast(open) > this.#best.length - saving) return
    const untried = open[0].candidates.filter((one) => !tried.has(one))
    for (const one of untried) {
      if (this.#budget <= 0) break
      this.#take(one)
      this.#search(saving, tried)
      this.#drop(one)
      tried.add(one)
    }
    for (const one of untried) tried.delete(one)
  }

  /** Needs that share no candidate take one each. */
  #atLeast(open: readonly { readonly candidates: readonly Candidate[] }[]): number {
    const seen = new Set<Candidate>()
    let separate = 0
    for (const { candidates } of open) {
      if (candidates.some((one) => seen.has(one))) continue
      for (const one of candidates) seen.add(one)
      separate++
    }
    return separate
  }

  #keepIfBetter(): void {
    const cover = this.candidates.filter((one) => this.#chosen.has(one))
    const suited = new Set(cover.flatMap(({ suits }) => suits)).size
    const cost = [cover.length, -suited, ...cover.map((one) => this.#place(one))]
    if (this.#best.length === 0 || isLess(cost, this.#bestCost)) [this.#best, this.#bestCost] = [cover, cost]
  }

  #place(candidate: Candidate): number {
    return this.#places.get(candidate) ?? 0
  }

  #take(candidate: Candidate): void {
    this.#chosen.add(candidate)
    for (const need of candidate.meets) this.#met[need] = (this.#met[need] ?? 0) + 1
  }

  #drop(candidate: Candidate): void {
    this.#chosen.delete(candidate)
    for (const need of candidate.meets) this.#met[need] = (this.#met[need] ?? 0) - 1
  }
}

function isLess(a: readonly number[], b: readonly number[]): boolean {
  const first = a.findIndex((value, index) => value !== b[index])
  return first >= 0 && (a[first] ?? 0) < (b[first] ?? 0)
}
