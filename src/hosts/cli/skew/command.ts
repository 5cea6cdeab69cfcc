import type { Command } from 'commander'
import { type ActionOf, formatOption } from '../terminal.js'

const HELP = `
Components: kube-apiserver, kube-controller-manager, kube-scheduler, cloud-controller-manager,
kubelet, kube-proxy, kubectl, kubeadm, and those under compatibility.components in the config.
Repeat a name for each version that runs. Exits 1 for a mix that is not supported.

Examples:
  plimsoll skew kube-apiserver=1.30 kube-apiserver=1.29 kubelet=1.27
  plimsoll skew kube-apiserver=1.28 kubelet=1.26 --upgrade-to 1.30
  kubectl version | plimsoll skew -`

export function addSkewCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('skew')
    .description('say whether a mix of component versions is supported')
    .argument('<versions...>', 'NAME=VERSION, or - to read the output of "kubectl version"')
    .option('--upgrade-to <version>', 'print a safe order of steps to this version')
    .option('--config <file>', 'the config (default: .github/plimsoll.yml or .yaml, if there is one)')
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
