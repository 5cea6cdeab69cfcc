import { z } from 'zod'
import { type Annotation, type CheckRun, CONCLUSIONS, type PastCheck } from '../core/check.js'
import { shorten } from '../core/text.js'
import { externalIdOf, subjectOf } from './check-subject.js'
import type { Connection } from './client/connection.js'
import { body, time } from './client/shapes.js'

const CHECK_RUNS = '/repos/{owner}/{repo}/check-runs'
const ANNOTATIONS_PER_REQUEST = 50

const saved = z.object({ id: z.number(), output: z.object({ annotations_count: z.number() }) })

/** Annotations go 50 at a time, and the conclusion with the last of them, so that a finished run is whole. */
export async function publishCheckRun(connection: Connection, run: CheckRun): Promise<void> {
  const fieldsFrom = (start: number): Record<string, unknown> => {
    const end = start + ANNOTATIONS_PER_REQUEST
    const annotations = run.annotations.slice(start, end).map(toRest)
    return {
      ...(end < run.annotations.length
        ? { status: 'in_progress' }
        : { status: 'completed', conclusion: run.conclusion }),
      output: { title: run.title, summary: run.summary, annotations },
    }
  }

  // Creating it twice is harmless: GitHub shows only the latest run of a name.
  const { id } = await connection.write(
    `POST ${CHECK_RUNS}`,
    {
      name: run.name,
      head_sha: run.headSha,
      external_id: externalIdOf(run.subject),
      started_at:
        run.headSeenAt === undefined ? undefined : new Date(run.headSeenAt).toISOString().replace(/\.\d+Z$/, 'Z'),
      ...fieldsFrom(0),
    },
    saved,
  )
  for (let start = ANNOTATIONS_PER_REQUEST; start < run.annotations.length; start += ANNOTATIONS_PER_REQUEST) {
    await connection.write(`PATCH ${CHECK_RUNS}/{id}`, { id, ...fieldsFrom(start) }, saved, {
      // An update appends, so repeating one that landed would show its annotations twice.
      findLanded: async () => {
        const current = await connection.read(`GET ${CHECK_RUNS}/{id}`, { id }, saved)
        return current.output.annotations_count > start ? current : undefined
      },
    })
  }
}

const listed = z.object({
  id: z.number(),
  name: z.string(),
  external_id: z.string().nullable(),
  started_at: time.nullable(),
  // One of ours has no conclusion only while its annotations are still arriving.
  conclusion: z.enum(CONCLUSIONS).catch('neutral'),
  output: z.object({ summary: body }),
  app: z.object({ slug: z.string() }).nullable(),
})

export async function fetchPastChecks(connection: Connection, sha: string, name?: string): Promise<PastCheck[]> {
  const page = z.object({ check_runs: z.array(listed) }).transform(({ check_runs }) => check_runs)
  const params = { sha, filter: 'all', check_name: name }
  const runs = await connection.list('GET /repos/{owner}/{repo}/commits/{sha}/check-runs', params, page)
  return runs
    .sort((a, b) => a.id - b.id)
    .flatMap(({ started_at: headSeenAt, app, conclusion, output, ...run }) => {
      const subject = subjectOf(run.name, run.external_id)
      if (!subject || !app || headSeenAt === null) return []
      return [{ subject, headSeenAt, conclusion, ...output, publisher: `${app.slug}[bot]` }]
    })
}

function toRest({ path, line, level, title, message }: Annotation): object {
  return {
    path,
    start_line: line,
    end_line: line,
    annotation_level: level,
    title: shorten(title, 255),
    message: shorten(message, 16_000),
  }
}
