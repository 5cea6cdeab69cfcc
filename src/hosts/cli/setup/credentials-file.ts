import { randomBytes } from 'node:crypto'
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { messageOf, UsageError } from '../../../core/errors.js'
import type { NewApp } from '../../../github/app/registration.js'

function create(path: string): number {
  try {
    return openSync(path, 'wx', 0o600)
  } catch (error) {
    throw new UsageError(
      (error as NodeJS.ErrnoException).code === 'EEXIST'
        ? `${path} exists, and is never overwritten: move it away, or name another file with --out`
        : `${path} cannot be written (${messageOf(error)}): name another file with --out`,
    )
  }
}

/** Leaves nothing behind, so that an interrupted setup can simply be run again. */
export function checkCreatable(path: string): void {
  closeSync(create(path))
  rmSync(path)
}

/** GitHub hands the key over once, so the file is created before it is asked for. */
export async function saveCredentials(path: string, apiUrl: string, obtain: () => Promise<NewApp>): Promise<NewApp> {
  const file = create(path)
  try {
    const app = await obtain()
    // Bare values on one line each, which Node, Docker, systemd and a shell all read alike.
    const lines = [
      `APP_ID=${app.id}`,
      `PRIVATE_KEY=${Buffer.from(app.pem).toString('base64')}`,
      `WEBHOOK_SECRET=${app.webhook_secret || randomBytes(32).toString('hex')}`,
      `GITHUB_API_URL=${apiUrl}`,
    ]
    writeFileSync(file, `${lines.join('\n')}\n`)
    return app
  } catch (error) {
    rmSync(path, { force: true })
    throw error
  } finally {
    closeSync(file)
  }
}
