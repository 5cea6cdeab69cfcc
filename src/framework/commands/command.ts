import type { Command, CommandInfo, CommandInput, Decision, RunContext } from '../context.js'

interface Steps<Facts> {
  readonly gather: (input: CommandInput, context: RunContext) => Promise<Facts>
  readonly decide: (input: CommandInput, facts: Facts) => Decision
}

export function defineCommand<Facts>({ gather, decide, ...info }: CommandInfo & Steps<Facts>): Command {
  return { ...info, judge: async (input, context) => decide(input, await gather(input, context)) }
}

/** The `gather` of a command that needs nothing but the request. */
export async function noFacts(): Promise<void> {}
