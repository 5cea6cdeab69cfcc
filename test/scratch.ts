import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Gives the run a temporary directory of its own, so that no test has files to clean up. */
export default function setUp() {
  const scratch = mkdtempSync(join(tmpdir(), 'plimsoll-test-'))
  process.env.TMPDIR = scratch
  return () => rmSync(scratch, { recursive: true, force: true })
}
