import { CONNECTION_KEYS_ANNOTATION } from '../../core/model/conventions.js';
import type { KindNames, Xrd } from '../../core/model/objects.js';
import { DATA_KEY, DNS_1035_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME } from '../../core/model/names.js';
import type { Place } from './place.js';

const RESERVED_GROUP = /(^|\.)(k8s|kubernetes)\.io$|^(apiextensions|pkg|protection|ops|secrets)\.crossplane\.io$/;

export function checkLabel(name: string, place: Place, anyCase = false): void {
  if (DNS_1035_LABEL.test(anyCase ? name.toLowerCase() : name)) return;
  const expected = anyCase ? DNS_1035_LABEL.expected.replace('lowercase ', '') : DNS_1035_LABEL.expected;
  place.report({ code: 'invalid-name', message: `Kubernetes refuses the name ${JSON.stringify(name)}.`, expected });
}

export function checkGroup(group: string, plural: string, place: Place): void {
  if (!DNS_SUBDOMAIN.test(group) || !group.includes('.') || `${plural}.${group}`.length > 253) {
    const expected = 'a domain in lower case, such as platform.example.org; with the plural, up to 253 characters';
    place.report({ code: 'invalid-name', message: `Kubernetes refuses the group ${JSON.stringify(group)}.`, expected });
  } else if (RESERVED_GROUP.test(group)) {
    const message = `The group ${group} belongs to Kubernetes or Crossplane.`;
    place.report({ code: 'reserved-name', message, fix: 'Use a domain of your own.' });
  }
}

export function checkXrdNames({ metadata, spec }: Xrd, root: Place): void {
  const { group, names, claimNames } = spec;
  checkGroup(group, names.plural, root.property('group'));
  checkKindNames(names, root);
  const xrd = root.property('xrd');
  if (claimNames) checkKindNames(claimNames, xrd.property('claimNames'));
  if (claimNames && (claimNames.kind === names.kind || claimNames.plural === names.plural)) {
    const message = 'A claim needs a kind and a plural of its own.';
    xrd.property('claimNames').report({ code: 'invalid-name', message });
  }
  const expected = `${names.plural}.${group}`;
  if (metadata.name !== expected) {
    const message = "The CRD takes the XRD's name, and Kubernetes refuses any but <plural>.<group>.";
    xrd.property('name').report({ code: 'invalid-name', message, found: metadata.name, expected });
  }
  checkMetadata(metadata, xrd);
  checkMetadata(spec.metadata ?? {}, xrd.property('metadata'));
  const keys = metadata.annotations?.[CONNECTION_KEYS_ANNOTATION]?.split(',') ?? [];
  checkConnectionKeys(keys, root.property('connection'));
}

function checkKindNames(names: KindNames, place: Place): void {
  const { kind, plural, singular, listKind = `${kind}List`, shortNames = [], categories = [] } = names;
  const reported = place.reported;
  checkLabel(kind, place.property('kind'), true);
  // The plural and the list kind derive from the kind, and would repeat its fault.
  if (place.reported === reported) {
    checkLabel(plural, place.property('plural'));
    checkLabel(listKind, place.property('listKind'), true);
  }
  if (singular !== undefined) checkLabel(singular, place.property('singular'));
  if (listKind === kind)
    place.property('listKind').report({ code: 'invalid-name', message: 'The list kind must differ from the kind.' });
  for (const name of shortNames) checkLabel(name, place.property('shortNames'));
  for (const name of categories) checkLabel(name, place.property('categories'));
  if (categories.includes('composite')) {
    const message = 'Crossplane adds the category "composite" itself.';
    place.property('categories').report({ code: 'reserved-name', message, fix: 'Remove it.' });
  }
}

function checkMetadata({ labels = {}, annotations = {} }: NonNullable<Xrd['spec']['metadata']>, place: Place): void {
  const isKey = QUALIFIED_NAME.test;
  const wrong = [
    ...Object.entries(labels).flatMap(([key, value]) =>
      isKey(key) && LABEL_VALUE.test(value) ? [] : [['labels', key]],
    ),
    ...Object.keys(annotations).flatMap((key) => (isKey(key.toLowerCase()) ? [] : [['annotations', key]])),
  ];
  for (const [member = '', key = ''] of wrong) {
    const expected = `a key, and a label's value, of ${LABEL_VALUE.expected}; a key may have a prefix such as "example.org/"`;
    place
      .property(member)
      .report({ code: 'invalid-name', message: `Kubernetes refuses the entry ${JSON.stringify(key)}.`, expected });
  }
}

function checkConnectionKeys(keys: readonly string[], place: Place): void {
  for (const [at, key] of keys.entries()) {
    if (keys.indexOf(key) < at) {
      place.report({ code: 'invalid-name', message: `The key ${JSON.stringify(key)} is listed twice.` });
    } else if (!DATA_KEY.test(key) || key === '__proto__') {
      const expected = "up to 253 letters, digits, '-', '_' and '.'";
      place.report({ code: 'invalid-name', message: `A Secret cannot have the key ${JSON.stringify(key)}.`, expected });
    }
  }
}
