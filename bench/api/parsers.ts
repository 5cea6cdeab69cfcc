import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Figure } from '../figure.js'
import { withWarmServer } from '../rig.js'
import { LIBRARIES, sources, whole } from './libraries.js'

const PARSERS = ['@babel/parser', '@lezer/go', '@lezer/rust', 'web-tree-sitter', 'graphql', 'protobufjs']

const asModule = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`

/** Node's flags to write the URL of each imported module to `log`, in any thread. */
function loggingImports(log: string): string[] {
  const hooks = `import { appendFileSync } from 'node:fs'
export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + '\\n'), next(url, context))`
  return ['--import', asModule(`import { register } from 'node:module'; register(${JSON.stringify(asModule(hooks))})`)]
}

/** The parsers that a server has loaded once it has obeyed a comment. */
export async function parsersForComment(): Promise<Figure> {
  const directory = mkdtempSync(join(tmpdir(), 'plimsoll-bench-'))
  const log = join(directory, 'imports')
  const loaded = (): number => {
    const urls = readFileSync(log, 'utf8')
    return PARSERS.filter((name) => urls.includes(`/node_modules/${name}/`)).length
  }
  const library = LIBRARIES.Python
  try {
    return await withWarmServer(
      async ({ sandbox, repo }) => {
        const value = loaded()
        // A count of none means nothing unless the log would have shown one.
        const pull = repo.openPull('ana', { title: 'Tidy up', files: sources(library, 1, 1) })
        await sandbox.until(() => pull.check('plimsoll/compatibility'))
        if (loaded() === 0) throw new Error('the log of imports shows no parser for a pull request')
        return { name: 'Parsers loaded for a comment', value, unit: 'items', budget: 0 }
      },
      whole(library, 1),
      loggingImports(log),
    )
  } finally {
    rmSync(directory, { recursive: true })
  }
}
