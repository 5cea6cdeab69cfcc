import { getInput, setFailed, setOutput, summary } from '@actions/core'
import { runAction } from './run.js'

const addSummary = (markdown: string): Promise<unknown> => summary.addRaw(markdown, true).write()
await runAction({ getInput, setOutput, setFailed, addSummary }, process.env)
