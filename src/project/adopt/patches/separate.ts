// Converts as many resources as it can. The others stay patches, and must not depend on being in one step with the rest.
import { parseFieldPath } from '../../../core/model/field-path.js';
import { isAtOrBelow, type FieldPath } from '../../../core/model/json.js';
import type { Patch, ResourceTemplate } from '../../../simulator/functions/patch-and-transform/model.js';
import { evaluate, Refusal, type Converted, type Setting } from './evaluate.js';
import { Unconvertible, valueOf } from './value.js';

export interface Patches {
  readonly templates: readonly ResourceTemplate[];
  readonly environmentPatches: readonly Patch[];
  /** A later step can read what they write into the environment. */
  readonly hasLaterStep: boolean;
}

export interface Separated {
  readonly converted: Converted;
  /** Why each of these resources stays patches. */
  readonly kept: ReadonlyMap<string, Unconvertible>;
  /** Why all of them do. */
  readonly whole?: Unconvertible;
}

export const NOTHING: Converted = { resources: [], status: valueOf({}), connection: valueOf({}), leftOut: [] };

/** `refused` holds the resources that are known to stay. */
export function separate(patches: Patches, setting: Setting, refused: ReadonlyMap<string, string>): Separated {
  const { templates, environmentPatches } = patches;
  const kept = new Map([...refused].map(([key, reason]) => [key, new Unconvertible(reason)]));
  for (const { key } of templates) {
    if (!templates.some((other) => other.key === key && other.base))
      kept.set(key, new Unconvertible('It patches a resource that another function composes.'));
  }
  for (;;) {
    const [own, others] = [templates.filter(({ key }) => !kept.has(key)), templates.filter(({ key }) => kept.has(key))];
    try {
      requireOwnEnvironment(own, others, patches, setting);
      requireOwnOutputs(own, others);
      const sharesStatus = setting.sharesStatus || others.length > 0;
      return { converted: evaluate(own, environmentPatches, { ...setting, sharesStatus }), kept };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.key === undefined) return { converted: NOTHING, kept, whole: error.cause };
      kept.set(error.key, error.cause);
    }
  }
}

/** A template works out the environment for itself, and passes none on. */
function requireOwnEnvironment(
  own: readonly ResourceTemplate[],
  others: readonly ResourceTemplate[],
  { environmentPatches, hasLaterStep }: Patches,
  { defaultEnvironment }: Setting,
): void {
  const writes = own.some(({ patches }) => patches.some(({ to }) => to === 'environment'));
  const fills = writes || environmentPatches.length > 0 || defaultEnvironment !== undefined;
  const isRead = others.some(({ patches }) =>
    patches.some(({ from, to }) => from === 'environment' || to === 'environment'),
  );
  if (fills && (hasLaterStep || isRead))
    throw new Refusal(undefined, new Unconvertible('Patches write into the environment, which another step may read.'));
}

/** Two steps cannot fill one list of the status, and their order decides who wins a field or a connection detail. */
function requireOwnOutputs(own: readonly ResourceTemplate[], others: readonly ResourceTemplate[]): void {
  const outputsOf = ({ patches, connectionDetails }: ResourceTemplate): FieldPath[] => [
    ...connectionDetails.map(({ name }) => ['connectionDetails', name]),
    ...patches
      .filter(({ to }) => to === 'composite')
      .map(({ toFieldPath }) => parseFieldPath(toFieldPath.replace(/\[\d.*/, '')))
      .filter((path): path is FieldPath => !('problem' in path)),
  ];
  const taken = others.flatMap(outputsOf);
  const isTaken = (path: FieldPath): boolean =>
    taken.some((other) => isAtOrBelow(path, other) || isAtOrBelow(other, path));
  const rival = own.find((template) => outputsOf(template).some(isTaken));
  const reason = 'It shares a field of the status, or a connection detail, with a resource that is not converted.';
  if (rival) throw new Refusal(rival.key, new Unconvertible(reason));
}
