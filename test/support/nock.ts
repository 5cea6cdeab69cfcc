import nock from 'nock'
import { afterAll, beforeAll } from 'vitest'

nock.restore()

/** Nock patches the whole process, which test files share, so it is on for the calling file alone. */
export function useNock() {
  beforeAll(() => nock.activate())
  afterAll(() => {
    nock.cleanAll()
    nock.enableNetConnect()
    nock.restore()
  })
  return nock
}
