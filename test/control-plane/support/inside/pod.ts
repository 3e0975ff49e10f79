// Runs a command in a new network namespace, from which it reaches the API servers and nothing else.
import { execFileSync, spawn } from 'node:child_process';
import { program } from '../../../cluster/support/programs.js';
import { forward, pathsIn } from '../layout.js';

const [folder, ports, command, ...args] = process.argv.slice(2) as [string, string, string, ...string[]];
execFileSync(program('ip'), ['link', 'set', 'lo', 'up']);
for (const port of ports.split(',').map(Number)) {
  await forward({ host: '127.0.0.1', port }, { path: pathsIn(folder).socket(port) });
}
spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
