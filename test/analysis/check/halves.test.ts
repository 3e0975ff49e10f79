// What the threads of `check --watch` keep from one run to the next, and hand to each other.
import { expect, test, vi } from 'vitest';
import { checkRequests, checkVariants } from '../../../src/analysis/check/halves.js';
import { runOpenVariants } from '../../../src/analysis/check/remembered-outcomes.js';
import { printYaml } from '../../../src/core/manifests/index.js';
import { forgetUnused } from '../../../src/core/run-memory.js';
import { Simulation } from '../../../src/simulator/index.js';
import { writeFiles } from '../../support/files.js';
import { composition, project, request, server, xrd } from '../diff/support.js';

const OPTIONS = { base: 'old', dist: 'dist', requests: ['requests'], crds: [], acknowledgements: 'none.yaml' };
const hostIn = (cwd: string, rest = {}) => ({
  cwd,
  env: process.env,
  onProgress: () => {},
  askForHelp: async () => new Map(),
  ...rest,
});

const SETTINGS = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
const READS_SETTINGS = {
  requirements: { requiredResources: [{ ...SETTINGS, requirementName: 'settings', name: 'settings' }] },
};

/** `early` is the note of the server until it has a status, and `failing` that of one that is not Ready. */
function side({
  early = 'same',
  failing = 'same',
  region = 'north',
  size = 'small',
  keep = false,
  unless = 'b',
  isMoved = false,
}) {
  const template = `{{- $note := "same" }}{{ $server := ($seen.server).resource }}
    {{- if ne $xr.metadata.name "${unless}" }}{{ $unused := 1 }}{{ end }}
    {{- if not ($server).status }}{{ $note = "${early}" }}
    {{- else if contains "Unavailable" (toJson $server.status) }}{{ $note = "${failing}" }}{{ end }}
${server({ note: '<<$note>>', region: '<<(first $.requiredResources.settings.items).resource.data.region>>' })}`;
  const properties = {
    size: { type: 'string', enum: ['small', 'large'], default: size },
    keep: { type: 'boolean', default: false },
  };
  const settings = { ...SETTINGS, metadata: { name: 'settings' }, data: { region } };
  const product = [xrd({ properties }), composition(template, { step: READS_SETTINGS })];
  return {
    dist: isMoved ? [settings, ...product] : [...product, settings],
    requests: [request('a', { keep })],
  };
}

// Each differs from the one before in one input.
const EDITS = [
  [{}, { early: 'one' }],
  [{}, { early: 'two' }],
  [{}, { failing: 'two' }],
  // The branch that these remove counts as reached only if a run on the base says so.
  [{}, { unless: 'c' }],
  [{ isMoved: true }, { unless: 'd' }],
  [{ early: 'one' }, { failing: 'two' }],
  [{ failing: 'two' }, { failing: 'two', region: 'south' }],
  [
    { failing: 'two', region: 'west' },
    { failing: 'two', region: 'south' },
  ],
  [
    { failing: 'two', region: 'west', size: 'large' },
    { failing: 'two', region: 'south' },
  ],
  [
    { failing: 'two', region: 'west', size: 'large', keep: true },
    { failing: 'two', region: 'south' },
  ],
] as const;

test('what is kept of the base never changes a comparison', async () => {
  const projects = EDITS.map(([base, head]) => project(side(base), side(head)));
  const reconcile = vi.spyOn(Simulation.prototype, 'reconcile');
  const compareAll = async (afterEach: () => void) => {
    const runs = [];
    for (const cwd of projects) {
      reconcile.mockClear();
      runs.push({ result: await checkRequests(OPTIONS, hostIn(cwd)), reconciles: reconcile.mock.calls.length });
      afterEach();
    }
    return runs;
  };
  const plain = await compareAll(() => {});
  forgetUnused();
  const kept = await compareAll(forgetUnused);
  expect(kept.map(({ result }) => result)).toEqual(plain.map(({ result }) => result));
  expect(JSON.stringify(plain[1])).toContain('differs while it is created');
  expect(JSON.stringify(plain[2])).toContain('differs while its resources fail');
  expect(kept[1]!.reconciles).toBe(plain[1]!.reconciles / 2);
});

test.each([
  ['the same files', false],
  ['other files', true],
])('the outcomes of a thread that has read %s are taken only if they hold', async (name, isEdited) => {
  forgetUnused();
  const variants = (field: string) => [
    xrd(),
    ...['one', 'two'].map((variant) => composition(server({ [field]: name }), { variant })),
  ];
  const cwd = project({}, { dist: variants('colour') });
  const askForHelp = (open: any) => {
    open.taken[0] = open.keys.length;
    if (isEdited) writeFiles(cwd, { 'dist/all.yaml': printYaml(variants('note')) });
    return runOpenVariants({ ...open, taken: new Int32Array(1) }, () => {});
  };
  const onProgress = vi.fn();
  const { step, variants: found } = await checkVariants(OPTIONS, hostIn(cwd, { askForHelp, onProgress }));
  expect(found.verified.map(({ failed }) => failed)).toEqual([true, true]);
  expect(JSON.stringify(step.findings)).toContain('colour');
  expect(onProgress.mock.calls.length > 0).toBe(isEdited);
});
