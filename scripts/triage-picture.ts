// Redraws the picture of the triage page in docs/guides/triage-report.md.
import { triagePage } from '../src/features/triage-report/page/page.js'
import { drawPage } from './page-picture.js'
import { SAMPLE } from './sample-triage.js'

await drawPage(triagePage(SAMPLE), 'docs/images/triage-report.png', 1100, 'Author answered')
