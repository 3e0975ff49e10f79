// What a template can print that function-go-templating or Crossplane drops without an error.
import { didYouMean } from '../../../core/findings/suggest.js';
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { formatPath, isJsonObject, jsonEqual, valueAt } from '../../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../../core/model/json.js';
import type { Warning } from '../../reconcile/result.js';

const PREFIX = 'gotemplating.fn.crossplane.io/';
const READ_ANNOTATIONS: readonly string[] = [GO_TEMPLATING.keyAnnotation, GO_TEMPLATING.readyAnnotation];
const BASE64 = /^[A-Za-z\d+/\r\n]*={0,2}\s*$/;

/** The parts of the request's own document that would change the request, if more than its status were taken. */
export function ignoredOnRequest(document: JsonObject, request: JsonObject): Warning[] {
  const warnings: Warning[] = [];
  const visit = (value: Json | undefined, path: FieldPath): void => {
    if (value === null || READ_ANNOTATIONS.includes(String(path[2]))) return;
    if (isJsonObject(value)) for (const name in value) visit(value[name], [...path, name]);
    else if (!jsonEqual(value, valueAt(request, path))) {
      const message = `The template writes ${formatPath(path)} on the request itself, but only the request's status is taken.`;
      warnings.push({ code: 'write-ignored', path, message });
    }
  };
  for (const name in document) if (name !== 'status') visit(document[name], [name]);
  // A name only says which object is meant.
  return warnings.filter(({ path = [] }) => !/^metadata\.name(space)?$/.test(formatPath(path)));
}

/** The annotations of a composed resource that look like the function's own, but that it does not read. */
export function ignoredAnnotations(key: string, annotations: JsonObject): Warning[] {
  return Object.keys(annotations)
    .filter((name) => name.startsWith(PREFIX) && !READ_ANNOTATIONS.includes(name))
    .map((name) => ({
      code: 'write-ignored',
      key,
      path: ['metadata', 'annotations', name],
      message: `The function does not read the annotation ${name} of "${key}".${didYouMean(name, READ_ANNOTATIONS)}`,
    }));
}

/** The values of a `CompositeConnectionDetails` document that do not reach the Secret as they are. */
export function ignoredDetails(data: JsonObject): Warning[] {
  return Object.entries(data).flatMap(([name, value]): Warning[] => {
    const path = ['data', name];
    if (typeof value !== 'string') {
      const message = `The connection detail "${name}" is not a string, so the function drops all of its document.`;
      return [{ code: 'write-ignored', path, message }];
    }
    if (BASE64.test(value) && value.replace(/\s/g, '').length % 4 === 0) return [];
    const message = `The connection detail "${name}" is not base64, so the function loses its value. Pass it through b64enc.`;
    return [{ code: 'write-ignored', path, message }];
  });
}
