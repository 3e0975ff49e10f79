import type { RequestSpace } from '../../apiserver/cases/requests.js';
import { schemaAt } from '../../apiserver/schema/index.js';
import { isJsonObject, valueAt, type Json, type JsonObject } from '../../core/model/json.js';

/** The texts of a request's spec that its author is free to choose, unlike those of an enum. */
export function freeTextsOf({ axes, kind }: RequestSpace, request: JsonObject): string[] {
  return axes.flatMap(({ path }) => {
    const schema = schemaAt(kind.schema, path);
    if (path[0] !== 'spec' || typeof schema !== 'object' || schema.enum) return [];
    const value = valueAt(request, path) ?? schema.default;
    return typeof value === 'string' && value !== '' ? [value] : [];
  });
}

/** Matches, as whole words, the requests' names, their free texts and those in their lists and maps. Resource keys contain these. */
export function valuesInCollections(space: RequestSpace, requests: readonly JsonObject[]): RegExp {
  const texts = new Set<string>();
  const collect = (value: Json | undefined): void => {
    if (typeof value === 'string') texts.add(value);
    else if (typeof value === 'object' && value !== null) Object.values(value).forEach(collect);
  };
  for (const request of requests) {
    collect(request.metadata);
    collect(freeTextsOf(space, request));
    for (const { path } of space.axes) {
      const at = path.findIndex((step) => step === 0 || step === '*');
      const collection = at === -1 ? undefined : valueAt(request, path.slice(0, at));
      collect(collection);
      if (isJsonObject(collection)) collect(Object.keys(collection));
    }
  }
  // A template may swap punctuation for hyphens.
  const words = [...texts]
    .filter((text) => /[A-Za-z0-9]/.test(text) && text.length < 300)
    .sort((left, right) => right.length - left.length)
    .map((text) => text.replace(/[^A-Za-z0-9]/g, '.'));
  return new RegExp(`(?<![A-Za-z0-9])(?:${words.join('|')})(?![A-Za-z0-9])`, 'g');
}
