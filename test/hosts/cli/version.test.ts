import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'

test.each(['--version', '-V'])("%s prints the package's version alone", async (flag) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
  expect(await plimsoll([flag])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' })
})
