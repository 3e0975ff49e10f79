import { modifiersOf, membershipsOf, type Modifier } from '../modifiers.js';
import { definitionOf, isZodSchema, type ZodSchema } from './definition.js';

export const DEEPEST_NESTING = 64;

const WRAPPERS = new Set(['optional', 'nonoptional', 'nullable', 'default', 'prefault', 'readonly']);

/** A schema and its wrappers, such as `.optional()`, from the inside out. */
export function layersOf(source: unknown): unknown[] {
  const layers = [source];
  for (let layer = source; isZodSchema(layer) && layers.length < DEEPEST_NESTING; layers.unshift(layer)) {
    const definition = definitionOf(layer);
    if (!WRAPPERS.has(definition.type) || !('innerType' in definition)) break;
    layer = definition.innerType;
  }
  return layers;
}

/** A layer's own modifiers. An object also has those of each object whose fields it took over. */
export function modifiersOn(layer: ZodSchema): Modifier[] {
  const definition = definitionOf(layer);
  if (definition.type !== 'object') return [...modifiersOf(layer)];
  const { shape } = definition;
  const taken = Object.entries(shape).flatMap(([key, field]) =>
    layersOf(field)
      .filter(isZodSchema)
      .flatMap(membershipsOf)
      .filter(({ keys }) => keys.includes(key) && keys.every((other) => Object.hasOwn(shape, other))),
  );
  return [...new Set([...modifiersOf(layer), ...taken.map(({ modifier }) => modifier)])];
}
