import { Command } from 'commander'
import { takeComments } from './prompt.js'
import { paint, print } from './screen.js'
import { withDemo } from './setup.js'
import { playStory } from './story.js'

const { stay } = new Command('npm run demo --')
  .description('Plays a short story with the real server against a GitHub on loopback.')
  .option('--stay', 'afterwards, take comments of your own')
  .parse()
  .opts<{ stay?: boolean }>()

process.once('SIGINT', () => process.exit(130))
// The reader has seen enough, as with `| head`.
process.stdout.once('error', () => process.exit(0))

await withDemo(async (demo) => {
  print(`${paint('bold', 'Plimsoll')} is running against a small GitHub on this machine.`)
  print('The people are scripted; what the bot does is read back from that GitHub.')
  await playStory(demo)
  if (stay) await takeComments(demo)
  else print(`\nTo type comments of your own: ${paint('bold', 'npm run demo -- --stay')}`)
})
