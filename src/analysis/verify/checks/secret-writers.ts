import { scopeOf } from '../../../apiserver/schema/index.js';
import { isManaged } from '../../../core/kinds/index.js';
import { mapOf, textOf } from '../../../core/model/json.js';
import { groupKindOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { requestTree, type Simulation } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';
import { twinResources } from '../twin.js';

const PATH = ['spec', 'writeConnectionSecretToRef'];
const RULE = 'Only the first writer can own a Secret, and the other never syncs.';

/** The connection Secret that an object names, as `namespace/name`. */
function secretOf(object: Manifest): string | undefined {
  const { name, namespace } = mapOf(mapOf(object.spec).writeConnectionSecretToRef);
  return textOf(name) === '' ? undefined : `${textOf(namespace) || namespaceOf(object)}/${textOf(name)}`;
}

/** Reports a connection Secret that has another writer: in the same request, or in the next one. */
export function checkSecretWriters(trial: Trial, root: Simulation): void {
  const members = requestTree(root);
  const owners = new Map<string, string>();
  for (const { keys, simulation } of members) {
    for (const [key, { stored }] of simulation.resources) {
      if (groupKindOf(stored) === 'Secret.')
        owners.set(`${namespaceOf(stored)}/${nameOf(stored)}`, `"${[...keys, key].join('/')}" is`);
    }
  }
  for (const member of members) {
    const { keys, simulation } = member;
    const xrd = root.platform.xrdOf(simulation.request);
    const own = xrd && scopeOf(xrd) === 'LegacyCluster' ? secretOf(simulation.request) : undefined;
    const writers = [
      ...(own === undefined ? [] : [{ key: undefined, secret: own }]),
      ...Array.from(simulation.resources, ([key, { stored }]) => ({
        key,
        secret: isManaged(stored) ? secretOf(stored) : undefined,
      })),
    ];
    for (const { key, secret } of writers) {
      if (secret === undefined) continue;
      const report = (message: string, fix: string): void =>
        trial.report(
          {
            code: 'secret-conflict',
            key,
            path: PATH,
            message: `${message} ${RULE}`,
            found: secret,
            fix,
            cause: `${trial.pattern(key ?? '')} ${fix}`,
          },
          member,
        );
      const owner = owners.get(secret);
      const title = [...keys, ...(key === undefined ? [] : [key])].join('/');
      if (owner !== undefined)
        report(`${owner} the same Secret.`, 'Give each Secret a name of its own, such as with a suffix.');
      else
        owners.set(secret, title === '' ? 'The request publishes its own connection details in' : `"${title}" writes`);
      if (key === undefined || keys.length > 0 || !trial.notes.isFirst(`secret ${key}`)) continue;
      if (twinResources(trial, [secret.slice(secret.indexOf('/') + 1)]).some((other) => secretOf(other) === secret))
        report(
          'Other requests write the same Secret.',
          "Build the Secret's name from the name or the UID of the request.",
        );
    }
  }
}
