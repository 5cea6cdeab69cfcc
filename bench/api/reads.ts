import type { Files } from '../../sandbox/git.js'
import type { Figure } from '../figure.js'
import { withWarmServer } from '../rig.js'
import { LIBRARIES, sources, whole } from './libraries.js'

const [FILES, CHANGED] = [60, 3]
const BUDGET = 6
const CHECK = 'plimsoll/compatibility'
const FAMILIES = 'api package helm-value action json-schema graphql feature-gate metric announced'.split(' ')
const WITHOUT = {
  '.github/plimsoll.yml': `compatibility: { rules: { ${FAMILIES.map((name) => `${name}: off`).join(', ')} } }`,
}
const WITH = { '.github/plimsoll.yml': 'compatibility: {}' }

const chart = (...values: string[]): Files => ({
  'charts/ship/values.yaml': values.map((name) => `${name}: 1\n`).join(''),
  'charts/ship/templates/pod.yaml': values.map((name) => `${name}: {{ .Values.${name} }}\n`).join(''),
})
const CHART: Files = {
  'charts/ship/Chart.yaml': 'apiVersion: v2\nname: ship\nversion: 1.0.0\n',
  ...chart('replicas', 'image'),
}

/** The last release is one commit behind the base, so that a break has to be looked up in it. */
function readsFor(before: Files, files: Files, breaks: number): Promise<number> {
  return withWarmServer(async ({ sandbox, repo, settled }) => {
    repo.tag('maya', 'v1.0.0')
    repo.push('maya', { 'NEWS.md': 'Released' })
    await settled()
    const start = sandbox.requests.length
    const pull = repo.openPull('ana', { title: 'Tidy up', files })
    await sandbox.until(() => pull.check(CHECK))
    await settled()
    const found = pull.check(CHECK)?.annotations.length
    if (found !== breaks) throw new Error(`expected ${breaks} findings, and got ${found}`)
    return sandbox.requests.slice(start).filter(({ kind }) => kind === 'read').length
  }, before)
}

async function extraReads(name: string, before: Files, files: Files, breaks: number, budget?: number): Promise<Figure> {
  const value =
    (await readsFor({ ...before, ...WITH }, files, breaks)) - (await readsFor({ ...before, ...WITHOUT }, files, 0))
  return { name: `Extra reads: ${name}`, value, unit: 'requests', budget }
}

/** What a pull request costs through GitHub, over what it costs without the rules for libraries, packages and charts. */
export async function reads(): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const [name, library] of Object.entries(LIBRARIES)) {
    const before = whole(library, FILES)
    const edited = Object.entries(sources(library, CHANGED)).map(
      ([path, text]) => [path, text.replace(...library.harmless)] as const,
    )
    figures.push(await extraReads(`typical, ${name}`, before, Object.fromEntries(edited), 0, BUDGET))
    figures.push(await extraReads(`a break, ${name}`, before, sources(library, CHANGED, 1), CHANGED))
  }
  figures.push(await extraReads('typical, a chart', CHART, chart('replicas', 'image', 'port'), 0, BUDGET))
  figures.push(await extraReads('a break, a chart', CHART, chart('image'), 1))
  figures.push(await extraReads('only docs', CHART, { 'README.md': 'Ship' }, 0, 0))
  return figures
}
