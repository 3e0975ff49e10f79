import type { Choices } from './choices.js';
import { SETTINGS_FILE, type Lines } from './wiring.js';

export interface Wiring extends Lines {
  readonly hasSettings: boolean;
  /** Packages that the project lacks, as `npm install` takes them. */
  readonly missing: readonly string[];
  readonly needsTsx: boolean;
  /** Whether the project's tsconfig.json is stricter or older than the products and zod allow. */
  readonly needsOptions: boolean;
  /** The file of the app, if it is known. */
  readonly app?: string;
}

export function createdSteps(folder: string, choices: Choices): string {
  return [
    `Created ${folder} with ${described(choices)}. Next:\n`,
    ...indented([...enter(folder), 'npm install', 'npm run synth', 'npm run verify', 'npm test']),
    '\nThen read README.md.',
  ].join('\n');
}

export function addedSteps(folder: string, choices: Choices, wiring: Wiring): string {
  const { hasSettings, missing, needsTsx, needsOptions, app, imports, statements } = wiring;
  const installs = [
    ...(missing.length > 0 ? [`npm install ${missing.map(shellWord).join(' ')}`] : []),
    ...(needsTsx ? ['npm install --save-dev tsx'] : []),
  ];
  const code = app
    ? [...imports, ...statements]
    : [
        "import { Platform } from 'cdk8s-airframe';",
        ...imports,
        "const platform = new Platform(app, 'platform');",
        ...statements,
      ];
  return [
    `Added ${described(choices, hasSettings)}. Put this into ${app ?? 'your app'}${hasSettings ? '' : ', before app.synth()'}:\n`,
    ...indented(code),
    ...(needsOptions ? ['\nIn tsconfig.json, set "skipLibCheck": true and "lib": ["es2023"].'] : []),
    '\nThen run:\n',
    ...indented([...enter(folder), ...installs, 'npx airframe synth', 'npx airframe verify']),
  ].join('\n');
}

function described({ products, clouds, group, copy }: Choices, hasSettings = false): string {
  const where = hasSettings ? `the clouds in ${SETTINGS_FILE},` : clouds.join(', ');
  return `${copy ? 'a copy of ' : ''}${products.join(', ')} for ${where} in the API group ${group}`;
}

function enter(folder: string): string[] {
  return folder === '.' ? [] : [`cd ${shellWord(folder.replace(/^-/, './-'))}`];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
