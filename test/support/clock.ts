/** A clock on which sleeping takes no time: it only moves the hands. */
export function fakeClock(start = Date.parse('2026-06-01T12:00:00Z')) {
  let now = start
  const slept: number[] = []
  return {
    slept,
    now: () => now,
    advance(ms: number) {
      now += ms
    },
    async sleep(ms: number) {
      slept.push(ms)
      now += ms
    },
  }
}
