import type { Choices } from './choices.js';

export interface Wiring {
  /** Packages that the project lacks, as `npm install` takes them. */
  readonly missing: readonly string[];
  readonly needsTsx: boolean;
  /** Whether the project's tsconfig.json is stricter or older than the products and zod allow. */
  readonly needsOptions: boolean;
  /** The file of the app, if it is known. */
  readonly app?: string;
  readonly imports: readonly string[];
  readonly statements: readonly string[];
}

export function createdSteps(folder: string, choices: Choices): string {
  return [
    `Created ${folder} with ${described(choices)}. Next:\n`,
    ...indented([...enter(folder), 'npm install', 'npm run synth', 'npm run verify', 'npm test']),
    '\nThen read README.md.',
  ].join('\n');
}

export function addedSteps(folder: string, choices: Choices, wiring: Wiring): string {
  const { missing, needsTsx, needsOptions, app, imports, statements } = wiring;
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
    `Added ${described(choices)}. Put this into ${app ?? 'your app'}, before app.synth():\n`,
    ...indented(code),
    ...(needsOptions ? ['\nIn tsconfig.json, set "skipLibCheck": true and "lib": ["es2023"].'] : []),
    '\nThen run:\n',
    ...indented([...enter(folder), ...installs, 'npx airframe synth', 'npx airframe verify']),
  ].join('\n');
}

function described({ products, clouds, group }: Choices): string {
  return `${products.join(', ')} for ${clouds.join(', ')} in the API group ${group}`;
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
