const cleanUps: (() => unknown)[] = []

/** Runs after the test, the last one first. */
export const afterTest = (cleanUp: () => unknown) => void cleanUps.push(cleanUp)

export async function cleanUp() {
  for (const each of cleanUps.splice(0).reverse()) await each()
}
