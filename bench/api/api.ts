import { checkCommit } from '../check.js'
import type { Figure } from '../figure.js'
import { againstGriffe } from './griffe.js'
import { LIBRARIES, sources, whole } from './libraries.js'
import { parsersForComment } from './parsers.js'
import { reads } from './reads.js'

const [SMALL, LARGE] = [200, 2000]

/** The worst case: every file of the library loses a type. */
function growth(): Figure[] {
  return Object.entries(LIBRARIES).flatMap(([name, library]): Figure[] => {
    const costOf = (size: number): ReturnType<typeof checkCommit> =>
      checkCommit(whole(library, size), sources(library, size, 1), size, 1)
    const [small, large] = [costOf(SMALL), costOf(LARGE)]
    return [
      { name: `${name}: 200 files, all changed`, value: small.ms, unit: 'ms' },
      { name: `${name}: 2,000 files, all changed`, value: large.ms, unit: 'ms', budget: 12 * small.ms },
      { name: `${name}: 2,000 files, peak memory`, value: large.mb, unit: 'MB', budget: 300 },
    ]
  })
}

export async function api(): Promise<Figure[]> {
  return [...againstGriffe(), ...(await reads()), await parsersForComment(), ...growth()]
}
