// Decides which parts of a Composition become TypeScript, and names those that stay as they are.
import { scopeOf } from '../../apiserver/schema/index.js';
import { compositeSchema } from '../../authoring/compile/composite.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Waiver } from '../../core/findings/waivers.js';
import type { Located } from '../../core/manifests/index.js';
import { formatPath, mapOf, type FieldPath } from '../../core/model/json.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { InvalidInput } from '../../simulator/functions/patch-and-transform/model.js';
import type { Converted } from './patches/evaluate.js';
import { withoutNames } from './patches/function-input.js';
import { NOTHING, separate, type Separated } from './patches/separate.js';
import { Unconvertible } from './patches/value.js';
import { composes, keptSteps, splitPipeline, type KeptStep, type SplitPipeline } from './pipeline.js';
import { partOf, suits, type ClassFinder, type KindClass } from './variant/classes.js';

/** What `synth` has refused in an earlier attempt, each with its reason. */
export class Setbacks {
  /** The resources that do not fit their class. */
  readonly untyped = new Map<string, string>();
  /** The resources that stay patches. */
  readonly kept = new Map<string, string>();
  readonly waivers: Waiver[] = [];
  /** Why all of them stay patches. */
  whole?: string;
}

export interface Conversion {
  readonly composition: Composition;
  readonly id: string;
  readonly className: string;
  readonly spec: OpenApiSchema;
  readonly composite: OpenApiSchema;
  readonly isNamespaced: boolean;
  readonly converted: Converted;
  readonly classOf: (key: string) => KindClass | undefined;
  readonly steps: readonly KeptStep[];
  readonly waivers: readonly Waiver[];
  /** How much of its patches became TypeScript. */
  readonly extent: 'whole' | 'partial' | 'none' | 'no-patches';
  readonly findings: readonly Finding[];
}

export interface Subject extends Pick<Conversion, 'id' | 'className'> {
  readonly document: Located<Composition>;
  readonly xrd: Xrd;
  readonly setbacks: Setbacks;
}

const STAYS = 'in a step of function-patch-and-transform';
const SECRET_STORE = 'publishConnectionDetailsWithStoreConfigRef';

export function convert({ document, xrd, setbacks, id, className }: Subject, findClass: ClassFinder): Conversion {
  const composition = document.value;
  const [spec, scope] = [partOf(xrd, 'spec'), scopeOf(xrd)];
  const composite = compositeSchema({ scope, specSchema: spec, statusSchema: partOf(xrd, 'status') });
  const isNamespaced = scope === 'Namespaced';
  const pipeline = splitPipeline(composition);
  const { before, sources, after, others } = pipeline;
  const model = sources[0]?.model;

  let separated: Separated = { converted: NOTHING, kept: new Map() };
  if (model && setbacks.whole !== undefined) separated = { ...separated, whole: new Unconvertible(setbacks.whole) };
  else if (model) {
    const { dialect, environmentPatches } = model;
    const defaultEnvironment =
      Object.keys(model.defaultEnvironment ?? {}).length > 0 ? model.defaultEnvironment : undefined;
    const all = sources.flatMap((source) => source.model.resources);
    const templates = dialect === 'function' ? all : all.map(withoutNames);
    const setting = {
      dialect,
      composite,
      isNamespaced,
      defaultEnvironment,
      findClass,
      isLegacy: scope === 'LegacyCluster',
      hasEnvironment: before.length > 0,
      sharesStatus: [...before, ...after].some(composes),
    };
    separated = separate({ templates, environmentPatches, hasLaterStep: after.some(composes) }, setting, setbacks.kept);
  }

  const { converted, kept, whole } = separated;
  const why = whole?.reason ?? [...kept].map(([key, { reason }]) => `${key}: ${reason}`).join('\n');
  const steps = keptSteps(
    composition,
    pipeline,
    { keys: whole ? 'all' : new Set(kept.keys()), why },
    converted.resources,
  );
  const classes = new Map(
    converted.resources.map(({ key, apiVersion, kind, body }) => {
      const found = setbacks.untyped.has(key) ? undefined : findClass(apiVersion, kind);
      return [key, found && suits(found, body) ? found : undefined];
    }),
  );
  const findings = warningsOf(document, pipeline, separated, setbacks);
  const isWhole = !findings.some(({ code }) => code === 'not-converted');
  const shortOfWhole = converted.resources.length > 0 ? 'partial' : 'none';
  return {
    composition,
    id,
    className,
    spec,
    composite,
    isNamespaced,
    converted,
    steps,
    findings,
    classOf: (key) => classes.get(key),
    waivers: setbacks.waivers.filter(({ resource = '' }) => classes.has(resource)),
    extent: sources.length + others.length === 0 ? 'no-patches' : isWhole ? 'whole' : shortOfWhole,
  };
}

function warningsOf(
  document: Located<Composition>,
  { sources, others }: SplitPipeline,
  { converted, kept, whole }: Separated,
  { untyped }: Setbacks,
): Finding[] {
  const { metadata, spec } = document.value;
  const warning = (code: string, path: FieldPath, message: string): Finding => {
    return {
      code,
      severity: 'warning',
      ...document.locate(path),
      where: [metadata.name],
      field: formatPath(path),
      message,
    };
  };
  /** The path in the Composition of a resource, or of something that is at `at` in the same input. */
  const placeOf = (key: string | undefined, at?: FieldPath): FieldPath => {
    const source = sources.find(({ model }) => model.resources.some((it) => it.key === key)) ?? sources[0];
    return [...(source?.root ?? []), ...(at ?? source?.model.resources.find((it) => it.key === key)?.at ?? [])];
  };
  const store = mapOf(spec)[SECRET_STORE];
  const findings = [
    ...others.map(({ root, model }) =>
      model instanceof InvalidInput
        ? warning(
            'not-converted',
            [...root, ...model.at],
            `This ${model.problem.replace(/\.$/, '')}. So its step stays as it is.`,
          )
        : warning(
            'not-converted',
            root,
            'Only the first patches of a pipeline become its template, so this step stays as it is.',
          ),
    ),
    ...[...kept].map(([key, { reason, at }]) =>
      warning('not-converted', placeOf(key, at), `${reason} So "${key}" stays ${STAYS}.`),
    ),
    ...(whole
      ? [warning('not-converted', placeOf(undefined, whole.at), `${whole.reason} So all patches stay ${STAYS}.`)]
      : []),
    ...converted.leftOut.map(({ key, at, reason, hadEffect }) =>
      warning(hadEffect ? 'not-converted' : 'left-out', placeOf(key, at), reason),
    ),
    ...[...untyped]
      .filter(([key]) => converted.resources.some((it) => it.key === key))
      .map(([key, reason]) =>
        warning('class-not-used', placeOf(key), `"${key}" does not fit its class, so it is a PlainResource. ${reason}`),
      ),
    // Crossplane v1 fills in the store `default`, which does nothing unless a request asks for it.
    ...(store
      ? [
          warning(
            mapOf(store).name === 'default' ? 'left-out' : 'not-converted',
            ['spec', SECRET_STORE],
            'Crossplane v2 has no external secret stores, so this is left out.',
          ),
        ]
      : []),
  ];
  // A patch set has its faults once for each resource that uses it.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}
