import type { Language } from './model.js'

interface LanguageEntry {
  /** Its source files, and the manifests that decide what they export. */
  readonly paths: RegExp
  load(): Promise<{ readonly language: Language }>
}

/** A reader, and its parser, load only when one of its files has changed. */
export const LANGUAGES: readonly LanguageEntry[] = [
  { paths: /\.go$|(^|\/)go\.mod$/, load: () => import('./go/language.js') },
  { paths: /\.[cm]?[jt]sx?$|(^|\/)package\.json$/, load: () => import('./typescript/language.js') },
  { paths: /\.pyi?$/, load: () => import('./python/language.js') },
  { paths: /\.rs$/, load: () => import('./rust/language.js') },
]

/** Tests, examples, docs and tooling promise nothing in any language. `src/doc/` is source. */
const NOT_PROMISED =
  /(^|\/)(_?examples?|(?<!\bsrc\/)docs?|benches|benchmarks?|__tests__|__mocks__|\.[^/]+)\/|[.](test|spec|stories)\.\w+$/

export const API_FILE = new RegExp(
  `^(?!.*(?:${NOT_PROMISED.source}))(?=.*(?:${LANGUAGES.map(({ paths }) => paths.source).join('|')}))`,
)
