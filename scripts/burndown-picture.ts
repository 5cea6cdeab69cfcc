// Redraws the picture of the burndown page in docs/guides/burndown.md.
import { burndownPage } from '../src/features/burndown/page/page.js'
import { drawPage } from './page-picture.js'
import { SAMPLE } from './sample-burndown.js'

await drawPage(burndownPage(SAMPLE), 'docs/images/burndown.png', 1000, 'Blockers in no milestone')
