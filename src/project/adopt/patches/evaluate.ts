// Runs patches on values that stand for any request, which gives each field as one expression.
import { ANY_KIND, withSchemaAt } from '../../../authoring/compile/schema-paths.js';
import { formatPath, textOf, type FieldPath, type JsonObject } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt } from '../../../core/model/schema-paths.js';
import type { Dialect, Patch, ResourceTemplate } from '../../../simulator/functions/patch-and-transform/model.js';
import type { ClassFinder } from '../variant/classes.js';
import { isChangedWhenStored, pruned } from './prune.js';
import { checkedBody, connectionDetailOf, OBSERVED, readinessOf } from './resource-parts.js';
import { expanded, pathOf, read, write } from './field-paths.js';
import { Transformer } from './transforms.js';
import { ABSENT, coalesce, everyPart, isOptional, isSame, joined, never, presenceOf, resourcesIn } from './value.js';
import { orAbsent, schemaOf, Unconvertible, valueOf, type Value } from './value.js';
import { alwaysNeeds, asWaiting, isAwaited } from './waiting.js';

/** What patches run in. */
export interface Setting {
  readonly dialect: Dialect;
  /** The schema of `variant.composite`. */
  readonly composite: OpenApiSchema;
  readonly isNamespaced: boolean;
  readonly isLegacy: boolean;
  /** An earlier step can fill the environment. */
  readonly hasEnvironment: boolean;
  /** What the environment holds before that. */
  readonly defaultEnvironment?: JsonObject;
  /** Another step can write the request's status too. */
  readonly sharesStatus: boolean;
  readonly findClass: ClassFinder;
}

export interface ConvertedResource {
  readonly key: string;
  readonly apiVersion: string;
  readonly kind: string;
  /** Without `apiVersion` and `kind`. */
  readonly body: Value;
  readonly createWhen?: Value;
  readonly readyWhen?: Value;
}

/** A patch that is left out, because it has no effect or none that a function can have. */
export interface LeftOut {
  readonly key?: string;
  /** Without it, the place is the resource's. */
  readonly at?: FieldPath;
  readonly reason: string;
  readonly hadEffect?: true;
}

export interface Converted {
  readonly resources: readonly ConvertedResource[];
  readonly status: Value;
  readonly connection: Value;
  readonly leftOut: readonly LeftOut[];
}

/** One resource that cannot be converted, or with no key, all of them. */
export class Refusal {
  constructor(
    readonly key: string | undefined,
    readonly cause: Unconvertible,
  ) {}
}

const EMPTY: Value = { op: 'object', entries: [], isSparse: true };
/** Crossplane adds these to a request, and `variant.composite` does not offer them. */
const UNREADABLE = /^(resourceRefs?|environmentConfigRefs|publishConnectionDetailsTo|crossplane)$/;

/** Converts the resources, or throws a `Refusal`. */
export function evaluate(
  templates: readonly ResourceTemplate[],
  environmentPatches: readonly Patch[],
  setting: Setting,
): Converted {
  // A patch reads the status that the last reconcile wrote, whichever comes first. So the status is worked out first.
  const { status } = new Evaluation(templates, setting, 'status').run(environmentPatches);
  return new Evaluation(templates, setting, 'all', setting.sharesStatus ? undefined : status).run(environmentPatches);
}

interface Draft {
  readonly key: string;
  body: Value;
  /** What must be present before it is created, each with the ordinary read that waits for it, if there is one. */
  readonly needs: { readonly condition: Value; readonly waiting?: Value }[];
  /** The resources that it reads, which the code declares before it. */
  readonly reads: Set<string>;
}

class Evaluation {
  readonly #drafts = new Map<string, Draft>();
  readonly #leftOut: LeftOut[] = [];
  #status = EMPTY;
  #environment: Value;

  constructor(
    private readonly templates: readonly ResourceTemplate[],
    private readonly setting: Setting,
    private readonly pass: 'status' | 'all',
    private readonly lastStatus?: Value,
  ) {
    const given: Value = { op: 'read', root: { from: 'environment' }, path: [], optional: true };
    const selected = setting.hasEnvironment ? given : ABSENT;
    const defaults = setting.defaultEnvironment && valueOf(setting.defaultEnvironment);
    this.#environment = defaults ? { op: 'overlay', under: defaults, over: selected, isDeep: true } : selected;
  }

  run(environmentPatches: readonly Patch[]): Converted {
    for (const patch of environmentPatches) refusing(undefined, patch.at, () => this.#apply(patch, undefined));
    for (const { key, base, patches } of this.templates) {
      const earlier = this.#drafts.get(key);
      const draft = (!base && earlier) || { key, body: valueOf(base ?? {}), needs: [], reads: new Set<string>() };
      this.#drafts.set(key, draft);
      for (const patch of patches) refusing(key, patch.at, () => this.#apply(patch, draft));
    }
    const resources = [...this.#drafts.values()].map((draft) => this.#finish(draft));
    let connection = EMPTY;
    for (const { key, connectionDetails } of this.templates) {
      const isWithheld = resources.some(
        (it) => it.key === key && (it.createWhen ?? everyPart(it.body).some(isAwaited)),
      );
      for (const detail of connectionDetails) {
        const value = refusing(key, detail.at, () =>
          connectionDetailOf(detail, key, this.#observed(key), this.setting.isLegacy, isWithheld),
        );
        connection = write(connection, [detail.name], value);
      }
    }
    return { resources, status: this.#status, connection, leftOut: this.#leftOut };
  }

  #finish({ key, body, needs }: Draft): ConvertedResource {
    const { at, readinessChecks } = this.templates.findLast((template) => template.key === key) as ResourceTemplate;
    const conditions = needs.filter(({ waiting }) => !waiting || !alwaysNeeds(body, waiting));
    const createWhen = joined(
      'and',
      conditions.map(({ condition }) => condition),
    );
    return refusing(key, at, () => ({
      key,
      ...this.#typeOf(key),
      body: this.#asStored(key, checkedBody(body, this.setting.isNamespaced)),
      ...(!isSame(createWhen, valueOf(true)) && { createWhen }),
      readyWhen: readinessOf(readinessChecks, key, this.#observed(key), this.setting.dialect),
    }));
  }

  #asStored(key: string, body: Value): Value {
    const { apiVersion, kind } = this.#typeOf(key);
    const schema = this.setting.findClass(apiVersion, kind)?.request?.stored;
    if (!schema || this.setting.dialect === 'function') return body;
    return pruned(body, withSchemaAt(schema, ['metadata'], ANY_KIND), (path) => {
      this.#leftOut.push({ key, reason: `${kind} has no field ${formatPath(path)}, so it is left out.` });
    });
  }

  #typeOf(key: string): { apiVersion: string; kind: string } {
    const base = this.templates.findLast((template) => template.key === key && template.base)?.base;
    return { apiVersion: textOf(base?.apiVersion), kind: textOf(base?.kind) };
  }

  #observed(key: string): (path: FieldPath) => Value {
    const { apiVersion, kind } = this.#typeOf(key);
    const schema = this.setting.findClass(apiVersion, kind)?.schema;
    return (path) => {
      const whole: Value = { op: 'read', root: { from: 'resource', key, waits: false }, path: [], optional: true };
      if (path[0] === 'metadata') return read({ ...whole, schema: OBSERVED }, path);
      // The provider in the cluster may have a field that the imported one lacks.
      return read(schema && schemaAt(schema, path) ? { ...whole, schema } : whole, path);
    };
  }

  #apply(patch: Patch, draft: Draft | undefined): void {
    const { dialect } = this.setting;
    const path = pathOf(patch.toFieldPath);
    const own = patch.to === 'resource' ? draft : undefined;
    const isName = own !== undefined && path[0] === 'metadata' && (path[1] === 'name' || path[1] === 'namespace');
    const inputs = patch.sources.map(({ fieldPath }) => this.#source(patch, pathOf(fieldPath), draft, own));
    const open = patch.sources.filter((_, at) => patch.sources.length === 1 || isOptional(inputs[at] ?? ABSENT));
    const names = [...new Set((open.length > 0 ? open : patch.sources).map(({ fieldPath }) => fieldPath))].join(', ');
    const missing = patch.sources.find((_, at) => inputs[at]?.op === 'absent');
    if (missing) {
      const fate = own && patch.isRequired ? `, so "${own.key}" is never created` : ', so the patch is left out';
      this.#leftOut.push({
        key: draft?.key,
        at: missing.at,
        reason: `${missing.fieldPath} is in no schema, or nothing writes it${fate}.`,
      });
    }
    // In mode Resources, a patch that fails holds back only its own resource, which stays as it is if it exists.
    const holdsBack = own !== undefined && dialect === 'resources-mode' && !isName;
    const needed = inputs.map((input) => {
      if (!own || !patch.isRequired || !isOptional(input)) return input;
      const waiting = isName ? undefined : asWaiting(input, own.key);
      if (holdsBack && !waiting && !missing) return input;
      own.needs.push({ condition: presenceOf(input), waiting });
      return waiting ?? input;
    });
    if (missing) return;
    const transformer = new Transformer(dialect, this.#onFailure(patch, isName), names, patch.from);
    const input = patch.combine === undefined ? (needed[0] ?? ABSENT) : transformer.format(patch.combine, needed);
    const result = patch.transforms.reduce((value, transform) => transformer.apply(value, transform), input);
    const isHeld = holdsBack && patch.isRequired && isOptional(result);
    const value = isHeld ? coalesce(result, never('pending', names)) : this.#asKept(patch, path, result);
    // A later patch may replace the value, and then nothing else waits for it.
    if (isHeld) own.needs.push({ condition: joined('and', needed.map(presenceOf)), waiting: value });
    const writesNull = transformer.givesNull || schemaOf(result)?.nullable === true;
    const written = (target: Value, at: FieldPath): Value => {
      const paths = at.includes('*') && patch.combine === undefined ? expanded(target, at) : [at];
      if (paths.length === 0) throw new Unconvertible('Its wildcard matches no field, so the patch always fails.');
      if (writesNull && (isHeld || paths.some((each) => read(target, each).op !== 'absent')))
        throw new Unconvertible('It can write null, which removes the value that the field has.');
      return paths.reduce((all, each) => write(all, each, value, patch.merge), target);
    };
    if (own) {
      if (path[0] === 'apiVersion' || path[0] === 'kind') throw new Unconvertible("It changes the resource's type.");
      own.body = written(own.body, path);
    } else if (patch.to === 'environment') this.#environment = written(this.#environment, path);
    else if (this.#isKeptOnRequest(path, patch, draft?.key)) this.#status = written(this.#status, path.slice(1));
  }

  /** Mode Resources lets the API server prune what it writes into the request's status. */
  #asKept({ to }: Patch, path: FieldPath, value: Value): Value {
    const { dialect, composite } = this.setting;
    if (to !== 'composite' || dialect === 'function') return value;
    return pruned(value, schemaAt(composite, path), () => undefined);
  }

  #onFailure({ to }: Patch, isName: boolean): 'fail' | 'hold' | 'skip' {
    if (this.setting.dialect === 'function' || isName || to === 'environment') return 'fail';
    // The status keeps what it has, and one that never had the value gives none to the patches that read it.
    return to === 'composite' && this.pass === 'status' ? 'skip' : 'hold';
  }

  #isKeptOnRequest(path: FieldPath, { at, toFieldPath }: Patch, key: string | undefined): boolean {
    const isStatus = path[0] === 'status';
    if (isStatus && key === undefined && this.setting.dialect === 'resources-mode') {
      this.#leftOut.push({ at, reason: "Crossplane drops what the environment's patches write into the status." });
      return false;
    }
    if (isStatus && schemaAt(this.setting.composite, path)) {
      if (path.length === 1) throw new Unconvertible('It writes the whole status.');
      return true;
    }
    const hadEffect = !isStatus && this.setting.dialect === 'resources-mode' && schemaAt(this.setting.composite, path);
    const why = isStatus ? `The XRD has no field ${toFieldPath}` : "A pipeline can write only the request's status";
    this.#leftOut.push({ key, at, reason: `${why}, so the patch is left out.`, ...(hadEffect && { hadEffect: true }) });
    return false;
  }

  /** `own` is the resource that will hold the value. */
  #source({ from, to }: Patch, path: FieldPath, draft: Draft | undefined, own: Draft | undefined): Value {
    // In mode Resources, a patch to the environment reads what has been rendered so far.
    if (draft && from === 'resource' && to === 'environment' && this.setting.dialect === 'resources-mode')
      return read(draft.body, path);
    if (from === 'resource') return this.#observed(draft?.key ?? '')(path);
    if (from === 'environment') {
      const value = read(this.#environment, path);
      if (own && !this.#order(own, value))
        throw new Unconvertible('Through the environment, it reads a resource that reads this one.');
      return value;
    }
    const { composite: schema } = this.setting;
    const value = read({ op: 'read', root: { from: 'composite' }, path: [], schema, optional: false }, path);
    const isOwnField = path[0] === 'metadata' || path[1] === 'conditions' || UNREADABLE.test(String(path[1]));
    if (value.op === 'absent' && isOwnField)
      throw new Unconvertible('It reads a field that Crossplane keeps for itself.');
    if (value.op === 'absent' || path[0] !== 'status' || !this.lastStatus) return value;
    if (isChangedWhenStored(schemaOf(value))) return value;
    const direct = orAbsent(() => read(this.lastStatus ?? ABSENT, path.slice(1)));
    if (direct.op === 'absent' || direct.op === 'list' || (own && !this.#order(own, direct))) return value;
    // The request's schema is all that is known of the type.
    return direct.op === 'read' && !direct.schema && value.op === 'read' && value.schema?.type
      ? { ...direct, schema: { type: value.schema.type, items: value.schema.items } }
      : direct;
  }

  /** Notes that `draft` comes after the resources that `value` reads, unless one of them comes after it. */
  #order(draft: Draft, value: Value): boolean {
    const keys = resourcesIn(value);
    const reached = new Set(keys);
    for (const key of reached) this.#drafts.get(key)?.reads.forEach((other) => reached.add(other));
    if (reached.has(draft.key)) return false;
    for (const key of keys) draft.reads.add(key);
    return true;
  }
}

function refusing<T>(key: string | undefined, at: FieldPath, convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    throw new Refusal(key, new Unconvertible(error.reason, error.at ?? at));
  }
}
