// What function-go-templating adds to sprig.
import { GO_TEMPLATING } from '../../core/model/crossplane.js';
import { unsupported } from '../error.js';
import { run } from '../run.js';
import { joinParts } from '../values/bytes.js';
import { Dict, nilMap } from '../values/dict.js';
import { deepCopy, entriesOf, lookUp } from '../values/maps.js';
import { Int, isMap, nilList, typedList, type Value } from '../values/value.js';
import { fromYaml } from '../yaml/read.js';
import { toYaml } from '../yaml/write.js';
import { findCondition } from './condition.js';
import { fixed, type Library } from './signature.js';

const EXTRA_RESOURCES = 'apiextensions.crossplane.io/extra-resources';
const REQUEST_FIELDS = /^(meta|observed|desired|input|context|credentials|(extra|required)Resources|requiredSchemas)$/;
const CREDENTIALS = 'map[string][]uint8';

function include(name: string, dot: Value): string {
  const { output, written } = run;
  [run.output, run.written] = [[], 0];
  run.callTemplate(name, dot ?? undefined);
  const included = joinParts(run.output);
  [run.output, run.written] = [output, written];
  return included;
}

function at(root: Value, ...path: string[]): Value {
  return path.reduce((value, key) => (isMap(value) ? lookUp(value, key) : undefined), root);
}

/** The function writes a name into a field path, where brackets, quotes and numbers mean something else. */
function spliced(name: string): string {
  return /[[\]]|^['"]|['"]$|^\d*$/.test(name) ? unsupported(`looking up the name ${JSON.stringify(name)}`) : name;
}

// The helpers return copies, so a write to a result does not reach the request.
const mapCopy = (value: Value): Value => (isMap(value) ? deepCopy(value, run.originals) : nilMap());

function listCopy(...candidates: Value[]): Value {
  const list = candidates.find((value) => value === null || Array.isArray(value));
  return list ? deepCopy(list, run.originals) : nilList();
}

function bytes(base64: Value): Value {
  const content = Buffer.from(typeof base64 === 'string' ? base64 : '', 'base64');
  return typedList(
    Array.from(content, (byte) => new Int(byte, 'uint8')),
    '[]uint8',
  );
}

function credentialData(request: Value, name: string): Value {
  const data = at(request, 'credentials', name, 'credentialData', 'data');
  // The function reads the map back into a request, which fails on any other key.
  if (!isMap(request) || !isMap(data) || entriesOf(request).some(([key]) => !REQUEST_FIELDS.test(key)))
    return nilMap(CREDENTIALS);
  return Dict.of(
    entriesOf(data).map(([key, value]) => [key, bytes(value)]),
    CREDENTIALS,
  );
}

export const crossplane: Library = {
  include: fixed(['string', 'any'], include),
  toYaml: fixed(['any'], toYaml),
  fromYaml: fixed(['string'], fromYaml),
  setResourceNameAnnotation: fixed(['string'], (key) => `${GO_TEMPLATING.keyAnnotation}: ${key}`),
  getResourceCondition: fixed(['string', 'map'], (type, from) =>
    findCondition(type, [at(from, 'resource', 'status'), at(from, 'status')]),
  ),
  getCompositeResource: fixed(['map'], (request) => mapCopy(at(request, 'observed', 'composite', 'resource'))),
  getComposedResource: fixed(['map', 'string'], (request, key) =>
    mapCopy(at(request, 'observed', 'resources', spliced(key), 'resource')),
  ),
  getComposedConnectionDetails: fixed(['map', 'string'], (request, key) =>
    mapCopy(at(request, 'observed', 'resources', spliced(key), 'connectionDetails')),
  ),
  getExtraResources: fixed(['map', 'string'], (request, name) =>
    listCopy(at(request, 'requiredResources', spliced(name), 'items'), at(request, 'extraResources', name, 'items')),
  ),
  getExtraResourcesFromContext: fixed(['map', 'string'], (request, name) =>
    listCopy(at(request, 'context', EXTRA_RESOURCES, spliced(name), 'items')),
  ),
  getCredentialData: fixed(['map', 'string'], credentialData),
};
