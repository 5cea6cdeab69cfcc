import { posix } from 'node:path'
import { groupBy } from '../../../core/grouping.js'
import type { FileRequest } from '../../../core/source.js'
import {
  ANY_KEY,
  type TemplateValues,
  templateValues,
  type ValuePath,
  type ValueUse,
} from '../../formats/template-values.js'
import { itemsAt, parseYaml, scalarAt } from '../../formats/yaml.js'
import type { Change } from '../../rule.js'
import { unlessMalformed } from '../copies.js'

const MAX_TEMPLATES = 500
/** Notes are only printed, and often tell of a value that is gone. */
const TEMPLATE = /^(templates\/(?!NOTES\.txt$).*|files\/.*\.(ya?ml|tpl|conf|txt|toml|ini)|values\.yaml)$/
const LISTS_DEPENDENCIES = /^(Chart(\.template)?|requirements)\.yaml$/

interface UseTree {
  readonly uses: ValueUse[]
  readonly children: Map<string, UseTree>
}

/** What one side of a chart does with its values. */
export class Templates {
  readonly #keysByHelper = new Map<string, ReadonlySet<string>>()
  readonly #root: UseTree = { uses: [], children: new Map() }

  private constructor(
    uses: readonly ValueUse[],
    private readonly looseKeys: ReadonlyMap<string, ReadonlySet<string>>,
    /** The top-level keys whose values go to other charts. */
    readonly subcharts: ReadonlySet<string>,
    /** No template is in the repository, or the source cannot list them. */
    readonly isEmpty: boolean,
  ) {
    // Charts repeat themselves, and one of each will do.
    for (const [use] of groupBy(uses, (each) => JSON.stringify(each)).values()) {
      let tree = this.#root
      for (const key of use.path) {
        const child: UseTree = tree.children.get(key) ?? { uses: [], children: new Map() }
        tree.children.set(key, child)
        tree = child
      }
      tree.uses.push(use)
    }
  }

  /** Undefined if some could not be read, which has been reported. */
  static async of(change: Change, { side, path: directory }: FileRequest): Promise<Templates | undefined> {
    const prefix = directory === '.' ? '' : `${directory}/`
    const listed = [...((await change.paths(side)) ?? [`${prefix}Chart.yaml`])]
    const names = listed.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length))
    const templates = names.filter((name) => TEMPLATE.test(name))
    if (templates.length > MAX_TEMPLATES) {
      change.skip(posix.join(directory, 'values.yaml'), `Its chart has over ${MAX_TEMPLATES} templates.`)
      return undefined
    }
    // What the change leaves alone is read once for both sides.
    const request = (name: string): FileRequest => ({
      side: change.touchedPaths.has(prefix + name) ? side : 'head',
      path: prefix + name,
    })
    const [readings, lists] = await Promise.all([
      Promise.all(templates.map((name) => change.read(request(name), templateValues))),
      Promise.all(names.filter((name) => LISTS_DEPENDENCIES.test(name)).map((name) => change.peek(request(name)))),
    ])
    if (readings.includes('skipped')) return undefined
    const parsed = readings.flatMap((reading) => (reading === 'skipped' ? [] : (reading.parsed ?? [])))
    const roots = lists.map((text) =>
      typeof text === 'string' ? unlessMalformed(() => parseYaml(text)[0]) : undefined,
    )
    const dependencies = roots.flatMap((root) => itemsAt(root, 'dependencies'))
    const conditions = dependencies.flatMap((dependency) => scalarAt(dependency, 'condition')?.text.split(',') ?? [])
    const subcharts = [
      ...dependencies.flatMap(
        (dependency) => (scalarAt(dependency, 'alias') ?? scalarAt(dependency, 'name'))?.text ?? [],
      ),
      ...names.flatMap((name) => /^charts\/([^/]+)\/Chart\.yaml$/.exec(name)?.[1] ?? []),
    ]
    return new Templates(
      [
        ...parsed.flatMap(({ uses }) => uses),
        ...conditions.map((text): ValueUse => ({ path: text.trim().split('.'), use: 'read', action: '' })),
      ],
      looseKeysOf(parsed),
      new Set(subcharts.length > 0 ? [...subcharts, 'global', 'tags'] : []),
      !templates.some((name) => name.startsWith('templates/')),
    )
  }

  /** The uses of a value, and of what is under it. */
  usesOf(path: ValuePath): ValueUse[] {
    const trees = this.#levels(path).at(-1) ?? []
    for (const tree of trees) for (const child of tree.children.values()) trees.push(child)
    return trees.flatMap(({ uses }) => uses)
  }

  /** Whether a value, or one above it, is printed or handed on, so that it may hold any keys. */
  isInside(path: ValuePath, how: 'printed' | 'passed'): boolean {
    // All the values are printed only for a checksum or a test.
    const useOf = (above: ValueUse): string =>
      above.path.length === 0 && above.use === 'printed' ? 'passed' : above.use
    return this.#above(path).some((above) => useOf(above) === how)
  }

  /** Whether a helper that is handed a value above this one may take it from there. */
  mayPick(path: ValuePath): boolean {
    return this.#above(path).some(
      ({ use, helper }) => use !== 'read' && this.#keysTakenBy(helper).has(path.at(-1) ?? ''),
    )
  }

  /** The loose keys of a helper and those that it includes. Any may be taken by what is not one of the chart's own. */
  #keysTakenBy(helper = ''): ReadonlySet<string> {
    const known = this.#keysByHelper.get(helper)
    if (known) return known
    const keys = new Set(helper && this.looseKeys.has(helper) ? [helper] : this.looseKeys.keys())
    for (const name of keys) for (const key of this.looseKeys.get(name) ?? []) if (key) keys.add(key)
    this.#keysByHelper.set(helper, keys)
    return keys
  }

  #above(path: ValuePath): ValueUse[] {
    return this.#levels(path)
      .slice(0, -1)
      .flat()
      .flatMap(({ uses }) => uses)
  }

  /** The trees that stand for each start of a path, from none of its keys to all. */
  #levels(path: ValuePath): UseTree[][] {
    const levels = [[this.#root]]
    for (const key of path) {
      const keys = [...new Set([key, ANY_KEY])]
      levels.push((levels.at(-1) ?? []).flatMap(({ children }) => keys.flatMap((each) => children.get(each) ?? [])))
    }
    return levels
  }
}

function looseKeysOf(files: readonly TemplateValues[]): Map<string, Set<string>> {
  const byName = groupBy(
    files.flatMap(({ looseKeys }) => [...looseKeys]),
    ([name]) => name,
  )
  return new Map(Array.from(byName, ([name, all]) => [name, new Set(all.flatMap(([, keys]) => [...keys]))]))
}
